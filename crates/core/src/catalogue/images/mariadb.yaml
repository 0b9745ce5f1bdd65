name: mariadb
app: MariaDB
source: [MariaDB/mariadb-docker@1b6429b]
repositories: [library/mariadb]
holds: database
user: 0 # The -ubi tags run as 999. Taking them for root can only miss a warning.
fixesOwnerAsRoot: true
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
