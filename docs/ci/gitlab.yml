.brokerplan:
  image: rust:1.95
  variables:
    DIRECTORY: kafka
    GIT_DEPTH: 0
  cache:
    key: brokerplan-$BROKERPLAN_REV
    paths: [.brokerplan/bin]
    # A refused plan or drift fails the job.
    when: always
  before_script:
    - |
      export PATH="$PWD/.brokerplan/bin:$PATH"
      if [ ! -x .brokerplan/bin/brokerplan ]; then
        cargo install --locked --root .brokerplan --git "${BROKERPLAN_GIT:?}" --rev "${BROKERPLAN_REV:?}" brokerplan
      fi
    - cd "$DIRECTORY"
    - |
      # PUSH_TOKEN is protected, so a merge request's pipeline doesn't get it.
      commit_and_push() {
        git add 'brokerplan.*.json'
        if git diff --cached --quiet; then return; fi
        git config user.name brokerplan
        git config user.email brokerplan@example.com
        git commit --message "$1 [skip ci]"
        git pull --rebase origin "$CI_DEFAULT_BRANCH"
        git push "https://oauth2:$PUSH_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git" "HEAD:refs/heads/$CI_DEFAULT_BRANCH"
      }

brokerplan-plan:
  extends: .brokerplan
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - apt-get update && apt-get install --yes jq
    - |
      git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      status=0
      brokerplan plan --base FETCH_HEAD --format markdown > comment.md || status=$?

      api() { curl --fail --silent --show-error --header "PRIVATE-TOKEN: $COMMENT_TOKEN" "$@"; }
      notes="$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      api "$CI_API_V4_URL/user" > user.json
      id=
      page=1
      while [ -z "$id" ]; do
        api "$notes?sort=asc&per_page=100&page=$page" > notes.json
        if [ "$(jq length notes.json)" = 0 ]; then break; fi
        id=$(jq --argjson me "$(jq .id user.json)" --arg marker "$(head -n 1 comment.md)" \
          'first(.[] | select(.author.id == $me and (.body | startswith($marker))) | .id)' notes.json)
        page=$((page + 1))
      done

      if [ -n "$id" ]; then
        api --request PUT "$notes/$id" --data-urlencode body@comment.md > /dev/null
      else
        api "$notes" --data-urlencode body@comment.md > /dev/null
      fi
      exit "$status"

brokerplan-apply:
  extends: .brokerplan
  environment: production
  resource_group: brokerplan-state
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "schedule"
      when: manual
  cache:
    - !reference [.brokerplan, cache]
    - key: brokerplan-journal
      paths: [".brokerplan/journal/*/*.journal"]
      when: always
  script:
    # Install gcloud, aws and Kafka's tools, and sign in, here.
    - |
      git fetch origin "$CI_DEFAULT_BRANCH"
      git checkout FETCH_HEAD
      work=$(mktemp -d)
      brokerplan plan --out "$work/saved.plan"
      brokerplan export script --plan "$work/saved.plan" --out "$work/run"
      # A journal serves the attempts that start from one recorded state, and no later change.
      journal=$CI_PROJECT_DIR/.brokerplan/journal/after-$(git log -1 --format=%H -- brokerplan.state.json)
      if [ -e "$work/run/apply.sh" ]; then CONFIRM=yes JOURNAL_DIR=$journal bash "$work/run/apply.sh"; fi
      brokerplan apply "$work/saved.plan"
      commit_and_push "Record the applied plan"

brokerplan-drift:
  extends: .brokerplan
  resource_group: brokerplan-state
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE == "schedule"
  script:
    # Install gcloud, aws and Kafka's tools, and sign in with read-only roles, here.
    - |
      git fetch origin "$CI_DEFAULT_BRANCH"
      git checkout FETCH_HEAD
      status=0
      brokerplan refresh --metrics 14d --auto-approve --detailed-exitcode || status=$?
      brokerplan report --fail-within 30d || status=$?
      commit_and_push "Record drift and usage"
      exit "$status"
