# Runs the pull request's code, so it gets no secret and no token that can write.
name: Benchmark
on: pull_request
permissions:
  contents: read
concurrency:
  group: benchmark-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  measure:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install Benchline
        env:
          BENCHLINE_REPOSITORY: ${{ vars.BENCHLINE_REPOSITORY }}
        run: |
          git clone --depth 1 "$BENCHLINE_REPOSITORY" "$RUNNER_TEMP/benchline"
          echo "$RUNNER_TEMP/benchline" >> "$GITHUB_PATH"
      # Ubuntu forbids the namespaces that give each side a private view of the files.
      - name: Allow private views
        if: ${{ runner.environment == 'github-hosted' }}
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
      # What is checked out is a merge, whose first parent is the tip of the base branch.
      # Exit code 1 is a failed benchmark, which the comment should report.
      - name: Measure
        run: benchline ab benchmarks --base rev=HEAD^1 --save "$RUNNER_TEMP/ab.json" || [ $? -eq 1 ]
      - name: Judge
        run: >-
          benchline comment "$RUNNER_TEMP/ab.json" --fail-on all
          --save "$RUNNER_TEMP/review/review.json" --report "$RUNNER_TEMP/review/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: review-${{ github.run_attempt }}
          path: ${{ runner.temp }}/review
