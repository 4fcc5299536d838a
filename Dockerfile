FROM node:26-alpine AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:26-alpine
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/src/main.js /usr/local/bin/tangguh
USER node
EXPOSE 3000
# Liveness, since a restart does not bring a database back.
HEALTHCHECK --interval=5s --timeout=3s --start-period=40s \
  CMD wget -q -O /dev/null "http://127.0.0.1:${PORT:-3000}/health/live"
ENTRYPOINT ["tangguh"]
CMD ["serve"]
