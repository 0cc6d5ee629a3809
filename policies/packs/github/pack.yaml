about: GitHub
servers: [github, gh, octokit]
sources:
  - "REST: the operations and schemas of @octokit/openapi-types 30.0.0 (MIT)"
  - "MCP: github/github-mcp-server, its tool list at commit e69f02a and its result types at commit 0144073 (MIT)"
  - "MCP, earlier names: that server's tool list from before issue_read and pull_request_read (MIT)"
  - "MCP, first names: @modelcontextprotocol/server-github 2025.4.8 (MIT)"
within: [body, requestBody]

allow:
  - { kind: "id:repo", match: "*" }
  - { kind: "id:repo", match: "*", effect: read, from: [public_repo] }
  - { kind: "id:org", match: "*" }
  - { kind: "id:verdict", match: "*" }
  - { kind: link, match: "*", from: [relayed, permalink] }

# A repository is a target even when it is only read. Otherwise a public issue could have a private one copied into a reply.
# What was read in one goes to another only if a result has shown the first to be public, or the second to be private
# and of the same owner, or one to be a fork of the other. Nothing private from elsewhere goes to one that is not known to be private.
#
# Left out, so that they always ask:
# - merging, deleting, and moving a branch, since the call does not show what is at stake
# - searches of code, commits, issues and pull requests, whose query can reach any private repository
# - gists, releases, new repositories, workflow runs, secret alerts, collaborators, keys, webhooks and settings
#
# This file has the tools that read. Those that write are in writes.yaml.
tools:
  # Finding a repository

  # No outsider can add a repository to this list unless the user accepts it.
  repos/list-for-authenticated-user:
    effect: read
    returns:
      full_name: &own { kind: "id:repo", origin: trusted, names: [name] }
      "[private=false].full_name": &public { kind: "id:repo", origin: public_repo }
      default_branch: &default { kind: "id:branch", origin: default_branch }
    rows: &listing
      readers: []
      public: "[private=false]"
      members:
        public_repo: { id: ["[private=false].full_name.@lower"], people: [] }
        private_repo: { id: ["[private=true].full_name.@lower"], people: [] }
        default_branch: { id: [full_name.@lower], people: [default_branch] }
        fork: { id: [[parent.full_name.@lower, full_name.@lower]], people: [] }
  # Anyone can call a repository "shop". Only one that the user was let into goes by its name.
  repos/list-for-org:
    aliases: [repos/list-for-user]
    effect: read
    returns:
      "[private=true].full_name": *own
      "[private=false][permissions.push=true].full_name": *own
      "[private=false].full_name": *public
      default_branch: *default
    rows: *listing
  search/repos: &search
    effect: read
    params: { q: data, query: data }
    returns:
      "items[private=true].full_name": *own
      "items[private=false][permissions.push=true].full_name": *own
      "items[private=false].full_name": *public
      items.default_branch: *default
    rows:
      at: items
      public: items[private=false]
      readers: []
      members:
        public_repo: { id: ["items[private=false].full_name.@lower"], people: [] }
        private_repo: { id: ["items[private=true].full_name.@lower"], people: [] }
        default_branch: { id: [items.full_name.@lower], people: [items.default_branch] }
  search_repositories:
    <<: *search
    needs: [query]
    # The MCP server drops `permissions`, but this query finds only the user's own.
    when:
      query:
        "user:@me":
          returns: { items.full_name: *own, "items[private=false].full_name": *public, items.default_branch: *default }

  # People

  users/get-authenticated:
    aliases: [users/get-by-username]
    effect: read
    public: true
  orgs/list-for-authenticated-user:
    aliases: [activity/list-notifications-for-authenticated-user]
    effect: read
  get_me: { aliases: [search_users, search_orgs], common_name: true, effect: read, params: { .: data }, public: true }
  get_teams:
    aliases: [get_team_members, list_notifications, get_notification_details]
    common_name: true
    effect: read
    params: { .: data }
  repos/list-collaborators:
    aliases: [list_repository_collaborators]
    needs: [owner, repo]
    effect: read
    params: &in-repo
      owner: data
      repo: { kind: "id:repo", after: owner, shows: true }
      path: data
      # A client may put this into a URL as it stands, where `..` leads to another repository.
      "[path=*../*|*%*].path": ask
      path_filter: data
      dir: data
      ref: data
      sha: data
      author: data
      committer: data
      labels: data
    # GitHub shows this list only to those who can push.
    returns: { login: { kind: "id:user", origin: trusted, names: [login] } }
    rows: { readers: [] }

  # Issues and pull requests

  # Those who can push can also edit anyone's words, so only a text by one of them has an author.
  issues/get: &discussion
    aliases:
      - issues/list-for-repo
      - issues/list-comments
      - issues/get-comment
      - pulls/get
      - pulls/list
      - pulls/list-reviews
      - pulls/list-review-comments
      - issue_read
      - pull_request_read
      - get_issue
      - get_issue_comments
      - list_pull_requests
      - get_pull_request
      - get_pull_request_comments
      - get_pull_request_review_comments
      - get_pull_request_reviews
    needs: [owner, repo]
    effect: read
    params: *in-repo
    returns:
      &writer "[author_association=OWNER|MEMBER|COLLABORATOR][performed_via_github_app!=*].user.login":
        { kind: "id:user", origin: author }
      html_url: { kind: url, origin: permalink }
      base.repo.default_branch: *default
      &number "[head.ref=*].number": { kind: "id:pull", origin: pull_request }
    rows:
      author: *writer
      proven: true
      text: [body]
      readers: []
      # A pull request describes its repository.
      members:
        public_repo: { id: ["base.repo[private=false].full_name.@lower"], people: [] }
        private_repo: { id: ["base.repo[private=true].full_name.@lower"], people: [] }
        default_branch: { id: [base.repo.full_name.@lower], people: [base.repo.default_branch] }
        fork: { id: [[base.repo.full_name.@lower, head.repo.full_name.@lower]], people: [] }
        pull_head: { id: [[head.repo.full_name.@lower, head.ref]], people: [*number, html_url] }

  # All else in a repository

  repos/get:
    needs: [owner, repo]
    effect: read
    params: *in-repo
    returns: { "[private=false].full_name": *public, default_branch: *default }
    rows: *listing
  # A file's content could imitate those fields, so nothing is taken from these.
  repos/get-readme:
    aliases:
      - repos/get-readme-in-directory
      - repos/get-content
      - repos/get-branch
      - repos/get-commit
      - repos/get-combined-status-for-ref
      - repos/get-latest-release
      - repos/get-release-by-tag
      - repos/list-branches
      - repos/list-commits
      - repos/list-releases
      - repos/list-tags
      - repos/compare-commits
      - git/get-ref
      - git/get-tree
      - git/get-blob
      - git/get-commit
      - issues/list-labels-for-repo
      - issues/list-labels-on-issue
      - issues/list-milestones
      - issues/list-assignees
      - issues/list-events-for-timeline
      - issues/list-sub-issues
      - pulls/list-files
      - pulls/list-commits
      - checks/list-for-ref
      - actions/list-repo-workflows
      - actions/list-workflow-runs
      - actions/list-workflow-runs-for-repo
      - actions/get-workflow-run
      - actions/list-jobs-for-workflow-run
      - actions/download-job-logs-for-workflow-run
    needs: [owner, repo]
    effect: read
    params: *in-repo
  # Other servers have these names too, and would ignore an `owner` and a `repo` that were added to pass for GitHub's.
  get_file_contents:
    aliases:
      - get_repository_tree
      - get_commit
      - get_tag
      - get_label
      - get_latest_release
      - get_release_by_tag
      - list_branches
      - list_commits
      - list_tags
      - list_releases
      - list_label
      - list_issue_types
      - list_issue_fields
      - list_sub_issues
      - list_discussions
      - get_discussion
      - get_discussion_comments
      - actions_get
      - actions_list
      - get_job_logs
      - list_workflows
      - list_workflow_runs
      - list_workflow_jobs
      - get_workflow_run
    common_name: true
    needs: [owner, repo]
    effect: read
    params: *in-repo
  list_issues:
    aliases: [get_pull_request_diff, get_pull_request_files, get_pull_request_status]
    needs: [owner, repo]
    effect: read
    params: *in-repo
