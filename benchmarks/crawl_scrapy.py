"""The peer of crawl.py, Scrapy with trafilatura: `crawl_scrapy.py OUTPUT SITEMAP...`"""

import sys

import trafilatura
from scrapy.crawler import CrawlerProcess
from scrapy.spiders import SitemapSpider


class News(SitemapSpider):
    name = "news"
    sitemap_urls = sys.argv[2:]

    def parse(self, response):
        found = trafilatura.bare_extraction(
            response.text,
            url=response.url,
            with_metadata=True,
            include_comments=False,
            date_extraction_params={"original_date": True, "extensive_search": False},
        )
        if found and found.text:
            yield {name: getattr(found, name) for name in ("url", "title", "text", "date", "author", "tags")}


if __name__ == "__main__":
    process = CrawlerProcess(
        {
            "FEEDS": {sys.argv[1]: {"format": "jsonlines"}},
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS": 100,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
            "DOWNLOAD_DELAY": 0,
            "COOKIES_ENABLED": False,
            "REDIRECT_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "LOG_LEVEL": "ERROR",
        }
    )
    process.crawl(News)
    process.start()
