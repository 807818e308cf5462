# Add to .gitlab-ci.yml, fill in DRAGOMAN_SOURCE, and set these CI/CD variables:
#   GITLAB_TOKEN      masked and protected: an access token with the Developer role and the `api` and `write_repository` scopes
#   OPENAI_API_KEY    masked and protected, or your provider's key
# Then add an hourly pipeline schedule for the default branch.

.dragoman:
  image: node:22
  variables:
    # A git URL, or the URL of a tarball from `npm pack`. It stands here because a fork has none of the project's variables.
    DRAGOMAN_SOURCE: git+https://YOUR_HOST/dragoman.git#COMMIT
  before_script:
    # The install scripts of dependencies see none of the job's keys.
    - |
      shopt -s nocasematch
      kept=()
      for name in $(compgen -e); do
        case "$name" in
          PATH | HOME | *_PROXY | NPM_CONFIG_* | NODE_EXTRA_CA_CERTS | GIT_SSL_CAINFO) kept+=("$name=${!name}") ;;
        esac
      done
      shopt -u nocasematch
      env -i "${kept[@]}" npm install --global --install-links --allow-git=root --allow-remote=root "${DRAGOMAN_SOURCE:?}"
    # Install here whatever your `extract` and `validation` commands need.

translate:
  extends: .dragoman
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: dragoman
  interruptible: false
  variables:
    DRAGOMAN_CACHE_DIR: $CI_PROJECT_DIR/.dragoman/models
  cache:
    # Only the database: the state folder also holds audio.
    - key: dragoman-state
      when: always
      paths:
        - .dragoman/state/state.db
        - .dragoman/state/state.db-wal
    - key: dragoman-models
      when: always
      paths:
        - .dragoman/models/
  script:
    # Work that cannot be resumed must not keep the rest from being translated.
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then dragoman recover || true; fi
    - dragoman translate --publish
  # The provider is unavailable, and the next scheduled pipeline goes on.
  allow_failure:
    exit_codes: 75

check-translations:
  extends: .dragoman
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - dragoman check --allow-missing
