name: plugin-barman-cloud
version: 0.7.0
source: [github.com/cloudnative-pg/charts@b21ad2dac799]
crds: [barmancloud.cnpg.io]
