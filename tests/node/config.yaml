# Tells the command line about the test's class and image.
drivers:
  - name: disk.example.com
    mounts: [disk]
    defaultFilesystem: ext4
images:
  - name: debian-postgres
    app: PostgreSQL
    repositories: [postgres]
    holds: database
    user: 999
    data:
      path: /var/lib/postgresql/data
      env: [PGDATA]
    refusesLostAndFound: true
