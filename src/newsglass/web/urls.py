"""Every address of the app. The corpus and the filters travel in the query string."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from newsglass.web import (
    api_alerts,
    api_classifiers,
    api_criteria,
    api_ontologies,
    api_pages,
    api_policy,
    api_reports,
    api_selections,
    api_stories,
    problems,
)
from newsglass.web.access import PUBLIC, needs
from newsglass.web.api import api
from newsglass.web.views import (
    account,
    alerts,
    channels,
    classifiers,
    clips,
    comparing,
    composing,
    criteria,
    entities,
    focusing,
    imports,
    jobs,
    ontologies,
    overview,
    pages,
    places,
    policy,
    rating,
    reports,
    search,
    selections,
    sources,
    stories,
    topic_models,
    topics,
    users,
)


@needs(PUBLIC)
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


api.add_router("/classifiers", api_classifiers.router)
api.add_router("/criteria", api_criteria.router)
api.add_router("/pages", api_pages.router)
api.add_router("/alerts", api_alerts.router)
api.add_router("/policy", api_policy.router)
api.add_router("", api_reports.router)
api.add_router("/selections", api_selections.router)
api.add_router("/ontologies", api_ontologies.router)
api.add_router("", api_stories.router)

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("search", search.search, name="search"),
    path("concordance", search.concordance, name="concordance"),
    path("documents/<int:document_id>", search.document, name="document"),
    path("export/<slug:what>.<slug:file_format>", search.export, name="export"),
    path("selections", selections.selections, name="selections"),
    path("selections/<int:selection_id>", selections.change, name="change-selection"),
    path("selections/<int:selection_id>/irrelevant", selections.irrelevant, name="irrelevant"),
    path("compare", comparing.compare, name="compare"),
    path("clips", clips.clips, name="clips"),
    path("documents/<int:document_id>/clip", clips.clip, name="clip"),
    path("reports", reports.all_reports, name="reports"),
    path("reports/section", composing.section, name="report-section"),
    path("reports/<int:report_id>", reports.one_report, name="report"),
    path("reports/<int:report_id>.<slug:file_format>", reports.download, name="download-report"),
    path("reports/<int:report_id>/edit", composing.edit, name="edit-report"),
    path("reports/<int:report_id>/send", reports.send, name="send-report"),
    path("topics", topics.all_topics, name="topics"),
    path("topics/<int:topic_id>", topics.one_topic, name="topic"),
    path("topics/<int:topic_id>/rename", topics.rename, name="rename"),
    path("topics/models", topic_models.history, name="models"),
    path("topics/models/roll-back", topic_models.roll_back, name="roll-back"),
    path("topics/models/schedule", topic_models.schedule, name="schedule-retraining"),
    path("topics/models/refine", topic_models.refine, name="refine"),
    path("topics/models/<int:model_id>", topic_models.finer, name="finer-model"),
    path("topics/models/<int:model_id>/use", topic_models.use, name="use-model"),
    path("topics/models/<int:model_id>/remove", topic_models.remove, name="remove-model"),
    path("today", stories.today, name="today"),
    path("stories", stories.all_stories, name="stories"),
    path("stories/<int:story_id>", stories.one_story, name="story"),
    path("entities", entities.all_entities, name="entities"),
    path("entities/<int:entity_id>", entities.one_entity, name="entity"),
    path("entities/<int:entity_id>/correct", entities.correct, name="correct"),
    path("map", places.trend_map, name="map"),
    path("map/outlines", places.outlines, name="outlines"),
    path("map/load", places.load, name="load-places"),
    path("map/undo", places.undo, name="undo-place"),
    path("documents/<int:document_id>/places/<int:place_id>", places.correct, name="correct-place"),
    path("criteria", criteria.all_criteria, name="criteria"),
    path("criteria/new", criteria.new, name="new-criterion"),
    path("criteria/<int:criterion_id>", criteria.one_criterion, name="criterion"),
    path("criteria/<int:criterion_id>/names", criteria.names, name="criterion-names"),
    path("criteria/<int:criterion_id>/panel", criteria.panel, name="panel"),
    path("criteria/<int:criterion_id>/settings", criteria.settings, name="criterion-settings"),
    path("criteria/<int:criterion_id>/words", criteria.words, name="words"),
    path("criteria/<int:criterion_id>/delete", criteria.delete, name="delete-criterion"),
    path("criteria/<int:criterion_id>/rate", rating.rate, name="rate"),
    path("criteria/<int:criterion_id>/label/<slug:purpose>", rating.label, name="label"),
    path("criteria/<int:criterion_id>/correct", rating.correct, name="correct-score"),
    path("criteria/<int:criterion_id>/finish", rating.finish, name="finish"),
    path("criteria/<int:criterion_id>/invite", rating.invite, name="invite"),
    path("criteria/<int:criterion_id>/dismiss", rating.dismiss, name="dismiss"),
    path("criteria/<int:criterion_id>/sheet", criteria.sheet, name="rating-sheet"),
    path("criteria/<int:criterion_id>/train", rating.train, name="train"),
    path("ontologies", ontologies.all_ontologies, name="ontologies"),
    path("ontologies/new", ontologies.source, name="ontology-source"),
    path("ontologies/<int:ontology_id>", ontologies.one_ontology, name="ontology"),
    path("ontologies/<int:ontology_id>/source", ontologies.source, name="ontology-source"),
    path("ontologies/<int:ontology_id>/adjust", ontologies.adjust, name="adjust-ontology"),
    path("ontologies/<int:ontology_id>/suggestions", ontologies.suggestions, name="suggestions"),
    path("ontologies/<int:ontology_id>/skos", ontologies.skos, name="skos"),
    path("ontologies/<int:ontology_id>/delete", ontologies.delete, name="delete-ontology"),
    path("alerts", alerts.all_alerts, name="alerts"),
    path("alerts/<int:alert_id>", alerts.one_alert, name="alert"),
    path("alerts/dismiss", alerts.dismiss, name="dismiss-alert"),
    path("alerts/rules/new", alerts.rule, name="new-rule"),
    path("alerts/rules/<int:rule_id>", alerts.rule, name="rule"),
    path("ontologies/<int:ontology_id>/crawl", focusing.start, name="start-focus"),
    path("ontologies/crawls/<int:crawl_id>", focusing.one_crawl, name="focus"),
    path("ontologies/crawls/<int:crawl_id>/control", focusing.control, name="control-focus"),
    path("channels", channels.channels, name="channels"),
    path("classifiers", classifiers.all_classifiers, name="classifiers"),
    path("classifiers/train", classifiers.train, name="train-classifier"),
    path("classifiers/<int:classifier_id>", classifiers.one_classifier, name="classifier"),
    path("classifiers/<int:classifier_id>/change", classifiers.change, name="change-classifier"),
    path("import", imports.upload, name="import"),
    path("import/<str:key>", imports.preview, name="preview"),
    path("sources", sources.sources, name="sources"),
    path("sources/follow", sources.follow, name="follow"),
    path("sources/follow-list", sources.follow_list, name="follow-list"),
    path("sources/crawl", sources.control, name="crawl"),
    path("sources/source", sources.source, name="source"),
    path("sources/page", pages.try_page, name="try-page"),
    path("documents/<int:document_id>/blocks", pages.blocks, name="blocks"),
    path("policy", policy.rules, name="policy"),
    path("policy/try", policy.trial, name="policy-trial"),
    path("policy/log", policy.log, name="policy-log"),
    path("jobs", jobs.jobs, name="jobs"),
    path("jobs/analyse", jobs.analyse, name="analyse"),
    path("jobs/<int:job_id>/cancel", jobs.cancel, name="cancel"),
    path("account", account.account, name="account"),
    path("account/password", account.set_password, name="password"),
    path("account/tokens", account.create_token, name="tokens"),
    path("account/tokens/revoke", account.revoke_token, name="revoke-token"),
    path("sign-in", account.sign_in, name="sign-in"),
    path("sign-in/<str:secret>", account.follow_link, name="link"),
    path("welcome/<str:secret>", account.welcome, name="welcome"),
    path("users", users.users, name="users"),
    path("users/audit", users.audit, name="audit"),
    path("sign-out", account.sign_out, name="sign-out"),
    path("healthz", health),
    path("api/", api.urls),
]

handler400 = problems.bad_request
handler403 = problems.forbidden
handler404 = problems.not_found
handler500 = problems.server_error
