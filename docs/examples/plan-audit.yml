# Audits each plan whose record a pull request adds or changes. It needs no key.
name: Plan audit

on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The audit needs the base.
      - name: Install Descartes
        env:
          # Set this variable of your repository to the git URL of Descartes.
          DESCARTES_GIT: ${{ vars.DESCARTES_GIT }}
        run: cargo install --locked --git "${DESCARTES_GIT:?}" descartes-cli
      - name: Audit
        env:
          BASE: origin/${{ github.base_ref }}
        run: |
          git diff -z --name-only --diff-filter=d "$BASE...HEAD" -- '*.record.json' >"$RUNNER_TEMP/records"
          status=0
          while IFS= read -r -d '' record; do
            plan="${record%.record.json}"
            [ -d "$plan" ] || plan="$plan.md"
            audit=(descartes audit "./$plan" --base "$BASE" --run "./$record")
            "${audit[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" || status=1
            "${audit[@]}" --format github || status=1
          done <"$RUNNER_TEMP/records"
          exit "$status"
