FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 QUOTH_DATA_DIR=/data
COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install /source && useradd --create-home quoth && install --directory --owner quoth /data

USER quoth
WORKDIR /data
EXPOSE 8000
