FROM mimo-console/base:1
COPY tools.tar projects.sh /tmp/
RUN tar -xf /tmp/tools.tar -C / --keep-directory-symlink && bash /tmp/projects.sh && rm /tmp/tools.tar /tmp/projects.sh
