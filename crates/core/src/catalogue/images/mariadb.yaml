name: mariadb
app: MariaDB
source: [MariaDB/mariadb-docker@1b6429b]
repositories: [library/mariadb]
holds: database
commands: [mariadbd, mysqld]
passwordEnv: [MARIADB_ROOT_PASSWORD, MARIADB_PASSWORD, MYSQL_ROOT_PASSWORD, MYSQL_PASSWORD]
user: 0 # The -ubi tags run as 999. Taking them for root can only miss a warning.
data:
  path: /var/lib/mysql
  flags: [--datadir]
  movedBy:
    - -h # short for --datadir
    - --defaults-file
    - --defaults-extra-file
    - MARIADB_HOME
    - MYSQL_HOME
    - /etc/my.cnf
    - /etc/my.cnf.d
    - /etc/mysql
    - /etc/mysql/my.cnf
    - /etc/mysql/mariadb.cnf
    - /etc/mysql/conf.d
    - /etc/mysql/mariadb.conf.d
imageVolumes: [/var/lib/mysql]
