.brokerplan:
  image: rust:1.95
  variables:
    DIRECTORY: kafka
    GIT_DEPTH: 0
  before_script:
    - cargo install --locked --git "$BROKERPLAN_GIT" brokerplan
    - cd "$DIRECTORY"

brokerplan-plan:
  extends: .brokerplan
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - apt-get update && apt-get install --yes jq
    - |
      git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      status=0
      brokerplan plan --state-ref FETCH_HEAD --format markdown > comment.md || status=$?
      notes="$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      api() { curl --fail --silent --show-error --header "PRIVATE-TOKEN: $GITLAB_TOKEN" "$@"; }
      id=$(api "$notes?per_page=100&sort=asc" | jq --arg marker "$(head -n 1 comment.md)" \
        'first(.[] | select(.body | startswith($marker)) | .id)')
      if [ -n "$id" ]; then
        api --request PUT "$notes/$id" --data-urlencode body@comment.md > /dev/null
      else
        api "$notes" --data-urlencode body@comment.md > /dev/null
      fi
      exit "$status"

brokerplan-apply:
  extends: .brokerplan
  environment: production
  resource_group: brokerplan-apply
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
  script:
    # Install gcloud, aws and Kafka's tools, and sign in, here.
    - |
      git fetch origin "$CI_DEFAULT_BRANCH"
      git checkout FETCH_HEAD
      work=$(mktemp -d)
      brokerplan plan --out "$work/saved.plan"
      brokerplan export script --plan "$work/saved.plan" --out "$work/run"
      if [ -e "$work/run/apply.sh" ]; then CONFIRM=yes bash "$work/run/apply.sh"; fi
      brokerplan apply "$work/saved.plan"
      git add brokerplan.state.json
      if git diff --cached --quiet; then exit; fi
      git config user.name brokerplan
      git config user.email brokerplan@example.com
      git commit --message "Record the applied plan [skip ci]"
      git pull --rebase origin "$CI_DEFAULT_BRANCH"
      git push "https://oauth2:$GITLAB_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git" "HEAD:refs/heads/$CI_DEFAULT_BRANCH"
