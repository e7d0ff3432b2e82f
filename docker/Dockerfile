# From the repository's root: docker build -f docker/Dockerfile -t toolbooth .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund

FROM node:24-alpine AS dependencies
WORKDIR /app
COPY --from=build /source/package.json /source/package-lock.json ./
# The optional packages are the launcher's own Node and Postgres, which an image does not need.
RUN npm pkg delete workspaces && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:24-alpine
ENV NODE_ENV=production
WORKDIR /app
COPY --from=dependencies /app ./
COPY --from=build /source/LICENSE ./
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
RUN ln -s /app/bin/toolbooth.js /usr/local/bin/toolbooth && install -d -o 1000 -g 1000 /data
USER 1000:1000
EXPOSE 8080 9464
ENTRYPOINT ["toolbooth"]
CMD ["--help"]
