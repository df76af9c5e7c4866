apiVersion: v2
name: seenbefore
description: Links new alerts to the causes and fixes in your old tickets and runbooks.
version: 0.1.0
appVersion: 0.1.0
