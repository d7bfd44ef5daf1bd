# For each plan that has a record, and that a pull request adds, changes or ticks: audits the build,
# or verifies the record if the request holds no code yet. It needs no key.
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
          git rev-parse --verify "$BASE"
          changes() { ! git diff --quiet "$BASE...HEAD" -- "$@"; }
          status=0
          while IFS= read -r -d '' record; do
            plan="${record%.record.json}"
            [ -d "$plan" ] || plan="$plan.md"
            changes "./$plan" "./$record" || continue
            if changes . ':!*.md' ':!*.record.json'; then
              audit=(descartes audit "./$plan" --base "$BASE" --run "./$record")
              "${audit[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" || status=1
              "${audit[@]}" --format github || status=1
            else
              descartes report "./$record" --format markdown >>"$GITHUB_STEP_SUMMARY" || status=1
              descartes verdict "./$record" --format json || status=1
            fi
          done < <(git ls-files -z -- '*.record.json')
          exit "$status"
