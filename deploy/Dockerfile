# From the top of the checkout: docker build -f deploy/Dockerfile -t unosite .
FROM python:3.11-slim
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 UNO_DATA_DIR=/data

COPY requirements.txt /source/
RUN pip install -r /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source && useradd --uid 1000 unosite && install -d -o unosite -m 700 /data

USER unosite
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["unosite"]
CMD ["serve", "--host", "0.0.0.0"]
