# For macOS and Windows. See "Platforms" in the README.
FROM python:3.15-slim
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /opt/countercase/
COPY src /opt/countercase/src
RUN pip install --no-cache-dir /opt/countercase
WORKDIR /problems
ENTRYPOINT ["countercase"]
