name: jenkins
app: Jenkins
source: [jenkinsci/docker@ab3f5e0]
repositories: [jenkins/jenkins]
holds: state
user: 1000
data:
  path: /var/jenkins_home
  env: [JENKINS_HOME]
imageVolumes: [/var/jenkins_home]
