# shellcheck shell=bash
# An upgrade that replaces both servers loses no request.

deploy
upgrade_under_traffic --set-string podAnnotations.upgraded=yes
is denied
[ "$requests" -ge 20 ] || fail "only $requests requests were sent"
pass "all $requests bad requests are denied while both servers are replaced"
