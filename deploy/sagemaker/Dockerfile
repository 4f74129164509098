# From the root of the checkout: docker build -f deploy/sagemaker/Dockerfile -t newsglass-sentences .
FROM python:3.11-slim
COPY pyproject.toml requirements.txt README.md LICENSE /newsglass/
COPY src /newsglass/src
RUN pip install --no-cache-dir --constraint /newsglass/requirements.txt /newsglass
ENTRYPOINT ["newsglass", "sentences", "/opt/ml/processing/input", "/opt/ml/processing/output"]
