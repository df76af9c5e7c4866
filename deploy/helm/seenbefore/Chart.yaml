apiVersion: v2
name: seenbefore
description: Links new alerts to the causes and fixes in your old tickets and runbooks.
version: 0.2.0
appVersion: 0.2.0
