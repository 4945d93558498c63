# Records each commit of the main branch, and keeps the history in the branch benchline-data.
name: Benchmark main
on:
  push:
    branches: [main]
permissions:
  contents: write

jobs:
  record:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          # Only the last step gets the token.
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
      - name: Measure
        run: benchline run benchmarks --branch main
      # A run with failures belongs in the history too.
      - name: Keep
        if: ${{ !cancelled() }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchline sync "https://x-access-token:$GITHUB_TOKEN@${GITHUB_SERVER_URL#https://}/$GITHUB_REPOSITORY.git" --push
