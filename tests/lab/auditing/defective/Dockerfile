FROM mimo-console/test-toy:1
COPY plant.sh /plant.sh
RUN bash /plant.sh && rm /plant.sh
