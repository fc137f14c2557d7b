# Sourced by the scripts that run a module from the checkout, once they have set $root to it. Sets $java.

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "there is no $java. Install a JDK, 17 or newer, or set JAVA_HOME."

# Covers names and contents, so a deleted file or a moved checkout counts as a change.
fingerprint() {
  local module inputs=("$root/pom.xml" "$root/seawall-core/src/testFixtures")
  for module in "$@"; do
    inputs+=("$root/$module/pom.xml" "$root/$module/src/main")
  done
  find "${inputs[@]}" -type f -exec cksum {} + | LC_ALL=C sort | cksum
}

is_built() {
  local target=$1 sources=$2 entry entries
  [[ -f $target/run.built && $(<"$target/run.built") == "$sources" ]] || return 1
  IFS=: read -r -a entries <<<"$(<"$target/run.classpath")"
  for entry in "${entries[@]}"; do
    [[ -e $entry ]] || return 1
  done
}

# build_if_changed MODULE MODULES_IT_NEEDS...: compiles them if any has changed, and sets $classpath to run MODULE.
build_if_changed() {
  local target=$root/$1/target sources
  sources=$(fingerprint "$@")
  if ! is_built "$target" "$sources"; then
    command -v mvn >/dev/null || fail "there is no mvn on PATH. Install Maven 3.8.7 or newer."
    echo "Building; the first build also downloads dependencies ..." >&2
    rm -f "$target/run.built"
    (cd "$root" && mvn -B -q -ntp -Dquick -pl "$1" -am compile dependency:build-classpath \
      -DincludeScope=runtime -Dmdep.outputFile=target/run.classpath >&2) ||
      fail "the build failed. It needs a JDK, 17 or newer, and Maven 3.8.7 or newer."
    echo "$sources" >"$target/run.built"
  fi
  classpath=$target/classes:$(<"$target/run.classpath")
}
