FROM mimo-console/helper-base:1
# The console puts the packages of requirements.txt into the build, which has no network.
COPY packages /usr/local/lib/python3.13/dist-packages
RUN python3 -m compileall -q -j 0 /usr/local/lib/python3.13/dist-packages \
 && python3 -c "import docx, fitz, mcp.server.fastmcp, openpyxl, pptx, requests, sqlite3"
CMD ["bash"]
