#!/bin/sh
# Stands in for a hook during a push, and runs the real one. See remote_relay.go.

# With no arguments, Belay only checks that git can run this.
[ $# -gt 0 ] || exit 0

# These point core.hooksPath here. The real hook must see the user's own config.
unset GIT_CONFIG_COUNT GIT_CONFIG_KEY_0 GIT_CONFIG_VALUE_0

name=${0##*/}
hook=$(git rev-parse --path-format=absolute --git-path "hooks/$name") || exit
[ -x "$hook" ] || exit 0
[ "$name" = pre-push ] || exec "$hook" "$@"

while read -r source rest; do
	[ "$source" = "$BELAY_PUSHED_ID" ] && source=$BELAY_PUSHED_REF
	printf '%s %s\n' "$source" "$rest"
done | "$hook" "$@" >&2
