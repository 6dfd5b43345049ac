#!/usr/bin/env bash
# Builds the stand-in images from Debian's packages, for machines with no registry.
# Each becomes a root folder CACHE/IMAGE, and a file CACHE/IMAGE.args that holds its
# stock name and its --user, --entrypoint and --env options, one argument a line.
# Needs root, mmdebstrap and micromamba.
set -euo pipefail

IMAGES=(awx awx-next awx-ee postgresql-15 postgresql-13 postgres-12 postgres-13 redis centos minio)
PACKAGES=(
  base-files bash coreutils diffutils dumb-init findutils grep gzip libc-bin libnss-wrapper
  mawk netbase openssl sed tar tzdata util-linux
  postgresql-15 redis-server nginx uwsgi-core uwsgi-plugin-python3
  python3 python3-boto3 python3-cryptography python3-django-auth-ldap python3-requests python3-yaml
  python3-django/bookworm-backports # 4.2, as in AWX
  python3-psycopg/trixie python3-typing-extensions/trixie # bookworm's is too old for Django 4.2
)
MIRROR=${DEBIAN_MIRROR:-http://deb.debian.org/debian}
SITE=usr/lib/python3/dist-packages

if (($# == 0)); then
  echo "usage: build.sh CACHE [IMAGE...]   (images: ${IMAGES[*]})" >&2
  exit 2
fi
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
cache=$(realpath -m "$1")
base=$cache/base
shift
umask 022

# Unpacks the packages without configuring them, which is many times quicker.
build_base() {
  local folder
  rm -rf "$base" "$base.recipe"
  mmdebstrap --quiet --variant=extract --include="${PACKAGES[*]}" \
    --aptopt='APT::Default-Release "bookworm"' bookworm "$base" \
    "deb $MIRROR "{bookworm,bookworm-backports,trixie}" main"
  cd "$base"
  for folder in bin sbin lib lib64; do
    mkdir -p "usr/$folder"
    cp -al --remove-destination "$folder/." "usr/$folder"
    rm -r "$folder"
    ln -s "usr/$folder" "$folder"
  done
  ln -sf bash usr/bin/sh
  ln -sf mawk usr/bin/awk
  ln -s C.utf8 usr/lib/locale/en_US.utf8
  rm -rf dev/* var/cache/* var/lib/{apt,dpkg} var/run etc/apt etc/nginx/sites-* \
    usr/share/{doc,i18n,info,locale,man,perl,perl5,zoneinfo/{posix,right}} \
    usr/lib/*/{gconv,perl,perl-base,lib{LLVM,perl,z3}*} usr/bin/{perl*,pg_*,psql} \
    usr/lib/postgresql/15/lib/{bitcode,llvmjit*} usr/share/postgresql/15/man \
    "$SITE"/django/contrib/{admin,admindocs,gis,*/locale}
  ln -s ../run var/run
  find "$SITE"/botocore/data "$SITE"/django/conf/locale -mindepth 1 -maxdepth 1 -type d \
    ! -name s3 ! -name sts ! -name en -exec rm -r {} +
  chroot . ldconfig
  chroot . python3 -m compileall -q /usr/lib/python3.11 "/$SITE"
  recipe >"$base.recipe"
}

recipe() {
  echo "${PACKAGES[*]}"
  declare -f build_base
}

# The functions below work in the folder of the image being built.

lay() { cp -r --remove-destination "$here/$1/." "${2:-.}"; }

group_writable() { install -d -m 775 "$@"; }

account() {
  echo "$1:x:$2:$2::$3:/bin/bash" >>etc/passwd
  echo "$1:x:$2:" >>etc/group
}

drop_python() { rm -rf usr/lib/python3* usr/bin/python3* usr/lib/*/libpython3*; }
drop_web() { rm -rf usr/sbin/nginx etc/nginx usr/bin/uwsgi* usr/lib/uwsgi; }
drop_redis() { rm -f usr/bin/redis-*; }
drop_postgresql() { rm -rf usr/{lib,share}/postgresql*; }

# Red Hat's place for the trusted certificates, which the pods mount over.
ca_trust() {
  mkdir -p etc/pki/ca-trust/{source/anchors,extracted/pem} etc/pki/tls/certs usr/lib/ssl
  touch etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem
  ln -sf /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem etc/pki/tls/certs/ca-bundle.crt
  ln -sf /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem etc/pki/tls/cert.pem
  ln -sf /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem usr/lib/ssl/cert.pem
}

awx_of_version() {
  drop_postgresql
  drop_redis
  lay awx usr
  install "$here/../doubles/daphne.py" usr/bin/daphne
  mkdir -p "$SITE/awx"
  lay ../doubles/awx "$SITE/awx"
  echo "$1" >"$SITE/awx/VERSION"
  group_writable var/lib/awx/{,projects,rsyslog,rsyslog/conf.d} var/{lib,log}/nginx \
    run/{supervisor,awx-rsyslog,awx-receptor}
  chmod g+w etc/passwd etc/group
  mkdir -p etc/tower/conf.d etc/nginx/conf.d var/lib/awx/{public/static,venv/awx/bin}
  touch etc/supervisord_{web,task,rsyslog}.conf
  ln -s /usr/bin/python3 var/lib/awx/venv/awx/bin/python
  echo "AWX double $1" >var/lib/awx/public/static/double.txt
  chroot . python3 -m compileall -q "/$SITE/awx"
  args=("quay.io/ansible/awx:$1" --user 1000 --entrypoint dumb-init --entrypoint --
    --env HOME=/var/lib/awx --env LANG=en_US.UTF-8 --env AWX_LOGGING_MODE=stdout)
}

image_awx() { awx_of_version 24.6.1; }

image_awx-next() {
  mkdir -p "$SITE/awx/main/migrations"
  lay ../doubles/next "$SITE/awx/main/migrations"
  awx_of_version 24.7.0
}

image_awx-ee() {
  drop_postgresql
  drop_redis
  drop_web
  rm -r "$SITE"/{django,psycopg,boto}*
  lay awx-ee/bin usr/bin
  install "$here/../doubles/receptor.py" usr/bin/receptor
  group_writable runner run/receptor
  args=(quay.io/ansible/awx-ee:24.6.1 --user 1000 --entrypoint dumb-init --env HOME=/runner)
}

postgresql_programs() {
  drop_python
  drop_redis
  drop_web
  ln -sf "$1"/bin/{initdb,pg_ctl,pg_dump,pg_dumpall,pg_isready,pg_restore,postgres,psql} \
    "$1"/bin/{createdb,createuser,dropdb,pg_controldata,vacuumdb} usr/bin
}

conda_postgresql() {
  local prefix=/opt/postgresql-$1 conda=$cache/conda-postgresql-$1
  [[ -x $conda/bin/postgres ]] ||
    micromamba create -q -y -p "$conda" --relocate-prefix "$prefix" -c conda-forge "postgresql=$1"
  drop_postgresql
  mkdir -p ".$prefix"
  cp -al "$conda"/{bin,lib,share} ".$prefix"
  rm -rf ".$prefix"/lib/*.a ".$prefix"/share/{doc,man,terminfo,zoneinfo}
  ln -s /usr/share/zoneinfo ".$prefix/share/zoneinfo" # version 12 comes without
  postgresql_programs "$prefix"
}

as_sclorg() {
  lay postgresql usr
  account postgres 26 /var/lib/pgsql
  sed -i '/^root:/s/$/postgres/' etc/group
  group_writable -o 26 var/lib/pgsql/{,data} run/postgresql opt/app-root/src
  args=("quay.io/sclorg/postgresql-$1-c9s:latest" --user 26 --entrypoint container-entrypoint
    --env HOME=/var/lib/pgsql --env PGUSER=postgres --env "POSTGRESQL_VERSION=$1")
}

image_postgresql-15() {
  postgresql_programs /usr/lib/postgresql/15
  as_sclorg 15
}

image_postgresql-13() {
  conda_postgresql 13
  as_sclorg 13
}

dockers_postgres() {
  conda_postgresql "$1"
  lay postgres usr
  account postgres 999 /var/lib/postgresql
  install -d -o 999 -g 999 var/lib/postgresql/{,data} run/postgresql
  args=("docker.io/library/postgres:$1" --entrypoint docker-entrypoint.sh
    --env LANG=en_US.utf8 --env PGDATA=/var/lib/postgresql/data)
}

image_postgres-12() { dockers_postgres 12; }
image_postgres-13() { dockers_postgres 13; }

image_redis() {
  drop_postgresql
  drop_python
  drop_web
  lay redis/bin usr/bin
  account redis 999 /data
  install -d -o 999 -g 999 data
  args=(docker.io/library/redis:7 --entrypoint docker-entrypoint.sh)
}

image_centos() {
  drop_postgresql
  drop_python
  drop_redis
  drop_web
  args=(quay.io/centos/centos:stream9)
}

image_minio() {
  local conda=$cache/conda-minio
  [[ -x $conda/bin/minio ]] || micromamba create -q -y -p "$conda" -c conda-forge minio-server
  image_centos
  cp -l "$conda/bin/minio" usr/bin
  args=(quay.io/minio/minio:latest --user 1000 --entrypoint minio)
}

build_image() {
  local args
  rm -rf "${cache:?}/$1"
  cp -al "$base" "$cache/$1" # Hard links: replace a file, never write into it.
  cd "$cache/$1"
  rm -f etc/{passwd,group}
  echo root:x:0:0::/root:/bin/bash >etc/passwd
  echo root:x:0: >etc/group
  ca_trust
  "image_$1"
  # Only uwsgi and Debian's PostgreSQL need these large libraries.
  [[ -d usr/lib/uwsgi || -d usr/lib/postgresql ]] || rm usr/lib/*/lib{icu,xml2,xslt}*
  printf '%s\n' "${args[@]}" >"$cache/$1.args"
}

(($#)) || set -- "${IMAGES[@]}"
for image; do
  [[ " ${IMAGES[*]} " == *" $image "* ]] || { echo "no image $image among: ${IMAGES[*]}" >&2; exit 2; }
done
mkdir -p "$cache"
cmp -s "$base.recipe" <(recipe) || build_base
for image; do build_image "$image"; done
