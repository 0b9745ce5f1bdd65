image: localhost/postgres:1
mountPath: /var/lib/postgresql/data
