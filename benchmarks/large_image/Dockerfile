FROM mimo-console/test-toy:1
COPY fill.py /fill.py
RUN python3 /fill.py && rm /fill.py
