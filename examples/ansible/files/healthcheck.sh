#!/bin/sh
# Succeeds while the app has a socket.
test -S /run/app/app.sock
