name: mysql
app: MySQL
source: [docker-library/mysql@7f30fdb, mysql/mysql-server@4491eaf, hwCloudRDS/mysql-5.7@ce7cc2b]
repositories: [library/mysql]
holds: database
commands: [mysqld]
passwordEnv: [MYSQL_ROOT_PASSWORD, MYSQL_PASSWORD]
user: 0
data:
  path: /var/lib/mysql
  flags: [--datadir]
  movedBy:
    - -h # short for --datadir
    - --defaults-file
    - --defaults-extra-file
    - MYSQL_HOME
    - /etc/my.cnf
    - /etc/my.cnf.d
    - /etc/mysql
    - /etc/mysql/my.cnf
    - /etc/mysql/conf.d
    - /etc/mysql/mysql.conf.d
imageVolumes: [/var/lib/mysql]
versions:
  # initialize_create_data_directory in sql/sql_initialize.cc. 5.6 has no such check, and all but
  # the earliest 8.0 releases skip lost+found by name.
  - since: "5.7"
    before: "8"
    refusesLostAndFound: true
    data:
      path: /var/lib/mysql
      # --ignore-db-dir moves nothing, but it makes 5.7 accept lost+found, so it must silence the warning.
      # As one of `flags`, --datadir would win over it.
      movedBy: [--ignore-db-dir, --ignore_db_dir, --datadir, -h, --defaults-file, --defaults-extra-file, MYSQL_HOME, /etc/my.cnf, /etc/my.cnf.d, /etc/mysql]
