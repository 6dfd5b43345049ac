#!/bin/sh
# Older images ignore --output and need the folders. Newer ones need --output unless they run as root.
cd /etc/pki/ca-trust/extracted && mkdir -p edk2 java openssl pem && update-ca-trust extract --output "$PWD"
