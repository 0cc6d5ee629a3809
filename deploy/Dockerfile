# From the repository's root: docker build -f deploy/Dockerfile -t zonegate .
FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts
# The SQLite driver ships its C source, and a binary for each system.
RUN cd node_modules/@photostructure/sqlite && rm -rf src prebuilds/darwin-* prebuilds/win32-*

FROM node:22-bookworm-slim
WORKDIR /opt/zonegate
COPY --from=build /build/package.json ./
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
COPY --from=build /build/assets assets
COPY --from=build /build/bundles bundles
COPY --from=build /build/policies policies
RUN chmod +x dist/cli/main.js \
 && ln -s /opt/zonegate/dist/cli/main.js /usr/local/bin/zonegate \
 && install -d -o 7399 -g 7399 -m 700 /var/lib/zonegate
USER 7399:7399
ENV ZONEGATE_HOME=/var/lib/zonegate/home
VOLUME /var/lib/zonegate
ENTRYPOINT ["zonegate"]
CMD ["serve"]
