# A GitHub Actions workflow that measures each pull request against its base. Copy it to .github/workflows/.
# It runs the pull request's code on your GPU runner, so require approval for runs from forks.
name: performance
on: pull_request
permissions:
  contents: read
concurrency:
  group: performance-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ab:
    runs-on: [self-hosted, gpu] # with warpgauge on PATH, and one runner for each GPU
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # HEAD is the merge of the pull request, and HEAD^1 its base
      - name: Measure both in turns
        run: >
          warpgauge ab HEAD^1 HEAD
          --build 'cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --target bench --parallel'
          --program build/bench
          --markdown verdict.md --junit verdict.xml --save rounds
      - name: Show the verdict
        if: always() && hashFiles('verdict.md') != ''
        run: cat verdict.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: performance
          path: |
            verdict.xml
            rounds/
