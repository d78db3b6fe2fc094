# From the project's root:
#   mvn -Dquick -DskipTests package
#   docker build -f deploy/Dockerfile -t berth:0.1.0 api/target
FROM eclipse-temurin:17-jdk

ARG VERSION=0.1.0
ADD berth-${VERSION}.tar.gz /opt/
ENV BERTH_CACHE=/var/cache/berth
RUN ln -s /opt/berth-${VERSION}/bin/berth /usr/local/bin/berth \
 && install -d -o 65532 -g 65532 "$BERTH_CACHE"
USER 65532:65532

# Leaves the compiled rules and a class-data archive in the cache, so that a replica starts quickly.
RUN berth plan -f /opt/berth-${VERSION}/samples/stranded-batch >/dev/null

ENTRYPOINT ["berth"]
CMD ["--help"]
