# Copy this to .github/workflows/. Set the variables AWX_KRM_REPOSITORY (owner/name) and
# AWX_KRM_REF (a tag or commit) to the awx-krm source that you build from, and AWX_PATH below.
name: What this does to AWX
on: pull_request
concurrency:
  group: awx-diff-${{ github.event.pull_request.number }}
  cancel-in-progress: true
permissions:
  contents: read
  pull-requests: write
env:
  AWX_PATH: awx
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      # This is the merge of the pull request, whose first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.AWX_KRM_REPOSITORY }}
          ref: ${{ vars.AWX_KRM_REF }}
          path: .awx-krm
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: .awx-krm/go.mod
          cache-dependency-path: .awx-krm/go.sum
      - name: Install awx-krm
        run: |
          make -C .awx-krm build
          echo "$PWD/.awx-krm/bin" >>"$GITHUB_PATH"
      - name: Compare and comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          # A fork's token cannot comment, so its report is in the run's summary alone.
          MAY_COMMENT: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
        run: |
          report=$RUNNER_TEMP/awx-diff.md status=0
          awx-krm diff --from-ref HEAD^1 "$AWX_PATH" --format markdown >"$report" || status=$?
          # So that the comment on an earlier push does not stand for this one.
          [ -s "$report" ] || echo "**awx-krm cannot compare this change.** The workflow's log says why." >"$report"
          cat "$report" >>"$GITHUB_STEP_SUMMARY"
          if [ "$MAY_COMMENT" = true ]; then
            gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$report"
          fi
          # 3 means that the change would be refused, or puts data at risk.
          exit "$status"
