# The official Fluent Bit image, with the plugin in /usr/local/lib/flb-redact and
# the command in /usr/local/bin.
ARG FLUENT_BIT_VERSION=5.1.1

# Debian 12 has the glibc of the oldest image that the manual lists.
FROM golang:1.27-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN make install VERSION="$VERSION" STRIP='-s -w' DESTDIR=/out

FROM fluent/fluent-bit:${FLUENT_BIT_VERSION}
COPY --from=build /out/usr/local/ /usr/local/
