name: Dragoman
description: Translate a repository and keep one pull request open, or check its translations
branding:
  icon: globe
  color: blue

inputs:
  args:
    description: The command and its flags, separated by spaces
    default: translate --publish
  recover:
    description: Run `dragoman recover` first, as a scheduled job should
    default: "false"
  token:
    description: Pushes the branch and opens the pull request
    default: ${{ github.token }}
  working-directory:
    description: The folder of the root L10N.md
    default: .
  cache:
    description: Keep checkpoints and models from one job to the next
    default: "true"

runs:
  using: composite
  steps:
    - name: Build Dragoman
      shell: bash
      working-directory: ${{ github.action_path }}
      # The install scripts of dependencies see none of the job's keys.
      run: |
        shopt -s nocasematch
        kept=()
        for name in $(compgen -e); do
          case "$name" in
            PATH | HOME | *_PROXY | NPM_CONFIG_* | NODE_EXTRA_CA_CERTS) kept+=("$name=${!name}") ;;
            SYSTEMROOT | COMSPEC | PATHEXT | TEMP | USERPROFILE | *APPDATA) kept+=("$name=${!name}") ;;
          esac
        done
        env -i "${kept[@]}" node scripts/setup.js
        env -i "${kept[@]}" npm run --silent build

    # Only the database: the state folder also holds audio, and other people's pull requests can read a cache.
    - name: Restore checkpoints
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ runner.temp }}/dragoman-state/state.db
          ${{ runner.temp }}/dragoman-state/state.db-wal
        key: dragoman-state-${{ inputs.working-directory }}-${{ github.run_id }}
        restore-keys: dragoman-state-${{ inputs.working-directory }}-

    - name: Restore models
      id: restored
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dragoman-models
        key: dragoman-models-${{ runner.os }}-${{ runner.arch }}-latest
        restore-keys: dragoman-models-${{ runner.os }}-${{ runner.arch }}-

    # A cancelled job signals only the step's own process, hence `exec`.
    - name: Resume what is due
      if: inputs.recover == 'true'
      # Work that cannot be resumed must not keep the rest from being translated.
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        HAS_OWN_TOKEN: ${{ inputs.token != github.token }}
        DRAGOMAN_STATE_DIR: ${{ runner.temp }}/dragoman-state
        DRAGOMAN_CACHE_DIR: ${{ runner.temp }}/dragoman-models
      run: exec bash "$GITHUB_ACTION_PATH/scripts/run-action.sh" recover

    - name: Run Dragoman
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.args }}
        GITHUB_TOKEN: ${{ inputs.token }}
        HAS_OWN_TOKEN: ${{ inputs.token != github.token }}
        DRAGOMAN_STATE_DIR: ${{ runner.temp }}/dragoman-state
        DRAGOMAN_CACHE_DIR: ${{ runner.temp }}/dragoman-models
      run: |
        read -ra words <<< "${ARGUMENTS//$'\n'/ }"
        exec bash "$GITHUB_ACTION_PATH/scripts/run-action.sh" "${words[@]}"

    # A cache entry cannot be replaced, so each is named after what it holds.
    - name: Name the caches
      id: names
      if: always() && inputs.cache == 'true'
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        if [ -f dragoman-state/state.db ]; then
          echo "state=$(cat dragoman-state/state.db* | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
        fi
        if [ -d dragoman-models ]; then
          echo "models=$(find dragoman-models -type f | sort | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
        fi

    - name: Save checkpoints
      if: always() && steps.names.outputs.state != ''
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ runner.temp }}/dragoman-state/state.db
          ${{ runner.temp }}/dragoman-state/state.db-wal
        key: dragoman-state-${{ inputs.working-directory }}-${{ github.run_id }}-${{ steps.names.outputs.state }}

    - name: Save models
      if: always() && steps.names.outputs.models != '' && !endsWith(steps.restored.outputs.cache-matched-key, steps.names.outputs.models)
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/dragoman-models
        key: dragoman-models-${{ runner.os }}-${{ runner.arch }}-${{ steps.names.outputs.models }}
