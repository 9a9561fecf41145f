FROM python:3.11-slim
ENV PYTHONUNBUFFERED=1 PSSA_DATA_DIR=/data
WORKDIR /app
ARG BERT=""
COPY requirements*.txt ./
RUN pip install --no-cache-dir -r "requirements${BERT:+-bert}.txt"
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home pssa && install -d -o pssa -m 700 /data
USER pssa
WORKDIR /home/pssa
VOLUME /data
EXPOSE 8000
CMD ["pssa", "serve", "--host", "0.0.0.0"]
