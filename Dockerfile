FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/seenbefore UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# Dependencies first, so that a change to the code reuses their layer.
COPY pyproject.toml ./
RUN uv sync --no-dev --no-install-project
COPY . .
RUN uv sync --no-dev --no-editable

FROM python:3.11-slim
# For git repositories as sources.
RUN apt-get update && apt-get install --yes --no-install-recommends git openssh-client && rm -rf /var/lib/apt/lists
RUN useradd --uid 10001 --no-create-home seenbefore && install -d -o seenbefore -m 700 /data
COPY --from=build /opt/seenbefore /opt/seenbefore
ENV PATH=/opt/seenbefore/bin:$PATH SEENBEFORE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["seenbefore", "serve", "--host", "0.0.0.0"]
