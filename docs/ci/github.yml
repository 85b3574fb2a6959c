name: brokerplan

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"

env:
  DIRECTORY: kafka
  BROKERPLAN_GIT: ${{ vars.BROKERPLAN_GIT }}
  BROKERPLAN_REV: ${{ vars.BROKERPLAN_REV }}

jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: brokerplan-${{ runner.os }}-${{ runner.arch }}-${{ env.BROKERPLAN_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${BROKERPLAN_GIT:?}" --rev "${BROKERPLAN_REV:?}" brokerplan
      # Saved at once, because a refused plan or drift fails the job.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Annotate
        run: brokerplan plan --chdir "$DIRECTORY" --base "origin/$GITHUB_BASE_REF" --format github
      - name: Comment
        # A fork's token can't write.
        if: ${{ !cancelled() && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          brokerplan plan --chdir "$DIRECTORY" --base "origin/$GITHUB_BASE_REF" --format markdown > comment.md ||
            test -s comment.md
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" | jq -s --arg marker "$(head -n 1 comment.md)" \
            'first(.[][] | select(.user.type == "Bot" and (.body | startswith($marker))) | .id)')
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/$id" --field body=@comment.md
          else
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@comment.md
          fi

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    environment: production
    concurrency: brokerplan-state
    permissions:
      contents: write
    defaults:
      run:
        working-directory: ${{ env.DIRECTORY }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: main
          fetch-depth: 0
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: brokerplan-${{ runner.os }}-${{ runner.arch }}-${{ env.BROKERPLAN_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${BROKERPLAN_GIT:?}" --rev "${BROKERPLAN_REV:?}" brokerplan
      # Saved at once, because a refused plan or drift fails the job.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: ${{ steps.cache.outputs.cache-primary-key }}
      # A journal serves the attempts that start from one recorded state, and no later change.
      - id: state
        run: echo "commit=$(git log -1 --format=%H -- brokerplan.state.json)" >> "$GITHUB_OUTPUT"
      - id: journal
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/journal/*.journal
          key: journal-${{ env.DIRECTORY }}-${{ steps.state.outputs.commit }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: journal-${{ env.DIRECTORY }}-${{ steps.state.outputs.commit }}-
      # Install Kafka's tools, and sign in to Google Cloud and AWS, here.
      - name: Carry the plan out
        run: |
          brokerplan plan --out "$RUNNER_TEMP/saved.plan"
          brokerplan export script --plan "$RUNNER_TEMP/saved.plan" --out "$RUNNER_TEMP/run"
          if [ -e "$RUNNER_TEMP/run/apply.sh" ]; then
            CONFIRM=yes JOURNAL_DIR="$RUNNER_TEMP/journal" bash "$RUNNER_TEMP/run/apply.sh"
          fi
      - if: ${{ always() && steps.journal.outcome == 'success' }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/journal/*.journal
          key: ${{ steps.journal.outputs.cache-primary-key }}
      - name: Record it
        run: |
          brokerplan apply "$RUNNER_TEMP/saved.plan"
          git add brokerplan.state.json
          if git diff --cached --quiet; then exit; fi
          git config user.name brokerplan
          git config user.email brokerplan@example.com
          git commit --message "Record the applied plan"
          git pull --rebase origin main
          git push origin HEAD:main

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    concurrency: brokerplan-state
    permissions:
      contents: write
    defaults:
      run:
        working-directory: ${{ env.DIRECTORY }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: main
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: brokerplan-${{ runner.os }}-${{ runner.arch }}-${{ env.BROKERPLAN_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${BROKERPLAN_GIT:?}" --rev "${BROKERPLAN_REV:?}" brokerplan
      # Saved at once, because a refused plan or drift fails the job.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/brokerplan
          key: ${{ steps.cache.outputs.cache-primary-key }}
      # Install Kafka's tools, and sign in to Google Cloud and AWS with read-only roles, here.
      - name: Record what is there, and fail on drift or on a limit that is near
        run: |
          status=0
          brokerplan refresh --metrics 14d --auto-approve --detailed-exitcode --format markdown \
            >> "$GITHUB_STEP_SUMMARY" || status=$?
          brokerplan report --fail-within 30d --format markdown >> "$GITHUB_STEP_SUMMARY" || status=$?
          git add 'brokerplan.*.json'
          if git diff --cached --quiet; then exit "$status"; fi
          git config user.name brokerplan
          git config user.email brokerplan@example.com
          git commit --message "Record drift and usage"
          git pull --rebase origin main
          git push origin HEAD:main
          exit "$status"
