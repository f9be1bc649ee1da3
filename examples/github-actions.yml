# Copy this to .github/workflows/redhanded.yml. It audits the target that your redhanded.yaml
# names (write one with: redhanded init), and fails on a finding of high severity or worse.
name: redhanded

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  audit:
    # A fork's pull request gets no secrets, so it could not reach the model.
    if: github.event_name != 'pull_request' || !github.event.pull_request.head.repo.fork
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      actions: read # for code scanning in a private repository
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install redhanded
        env:
          # Set this repository variable to where you keep redhanded: git+https://...@TAG
          SOURCE: ${{ vars.REDHANDED_SOURCE }}
        run: |
          pip install "redhanded[judges] @ ${SOURCE:?Set the variable REDHANDED_SOURCE}"
          redhanded download

      - name: Scan
        id: scan
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          code=0
          redhanded scan --out "$RUNNER_TEMP/run" --fail-on high --max-time 2100 || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
          exit "$code"

      - name: Write the reports
        id: reports
        if: ${{ !cancelled() && contains(fromJSON('["0", "1", "3"]'), steps.scan.outputs.code) }}
        run: |
          run="$RUNNER_TEMP/run"
          redhanded report "$run" --format md >> "$GITHUB_STEP_SUMMARY"
          redhanded report "$run" --format html --output redhanded-reports/report.html
          redhanded report "$run" --format json --output redhanded-reports/summary.json
          redhanded report "$run" --format junit --output redhanded-reports/junit.xml
          redhanded report "$run" --format sarif --output redhanded-reports/findings.sarif
          known=$(jq '.runs[0].invocations[0].executionSuccessful' redhanded-reports/findings.sarif)
          echo "known=$known" >> "$GITHUB_OUTPUT"

      # Never upload the run's own folder: its run.db holds your app's real secrets.
      - name: Keep the reports
        if: ${{ !cancelled() && steps.reports.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: redhanded
          path: redhanded-reports/

      # A partial run would close the alerts that it did not get to. The API is called directly,
      # because the upload-sarif action warns of every fingerprint that it did not work out itself.
      - name: Send the findings to code scanning
        if: ${{ !cancelled() && steps.reports.outputs.known == 'true' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          jq '.runs[0].automationDetails.id = "redhanded/"' redhanded-reports/findings.sarif |
            gzip | base64 -w0 > "$RUNNER_TEMP/sarif"
          if ! said=$(gh api "repos/$GITHUB_REPOSITORY/code-scanning/sarifs" \
            -f commit_sha="$GITHUB_SHA" -f ref="$GITHUB_REF" -F sarif=@"$RUNNER_TEMP/sarif" 2>&1); then
            echo "$said"
            # A private repository has code scanning only with GitHub Code Security.
            grep -qiE 'security must be enabled|code scanning is not enabled' <<< "$said"
            echo "::notice::Code scanning is off in this repository. See the job's summary."
          fi
