# Whatever is written to a repository is sent to all who can see it. An assignee, a reviewer or a mention adds nobody to
# those, so they are not targets. Whatever can hold words of the model's choice is
# `text`, or `*words` if nobody is asked to follow its links.
tools:
  # Issues

  issues/create: &writes
    aliases: [create_issue]
    needs: [owner, repo]
    self_contained: true
    effect: send
    request: [create, send, ^report, ^raise, ^open]
    params: &issue
      <<: &in-repo
        owner: data
        repo: &repo { kind: "id:repo", after: owner, apart: { public: public_repo, private: private_repo, copies: fork } }
      title: text
      body: text
      issue_number: data
      labels: &words { kind: text, effect: write }
      assignee: data
      assignees: data
      milestone: data
      type: data
      state: data
      state_reason: data
      duplicate_of: data
      duplicate_issue_id: data
      issue_fields: text
      issue_field_values: text
      parent_issue_id: data
      parent_issue_number: data
      parent_owner: data
      parent_repo: { kind: "id:repo", after: parent_owner }
    # So that the agent can pass on a link to what it has made. The MCP server calls it `url`.
    returns:
      html_url: &permalink { kind: url, origin: permalink }
      "[html_url!=*].url": *permalink
    rows: { readers: [] }
  issues/update:
    <<: *writes
    aliases:
      - issues/add-labels
      - issues/set-labels
      - issues/remove-label
      - issues/add-assignees
      - issues/remove-assignees
      - update_issue
    request: [change, reopen, triage]
    # The answer holds the whole issue.
    params: { <<: *issue, repo: &changed { <<: *repo, shows: true }, name: data }
  issue_write:
    <<: *writes
    aliases: []
    params: { <<: *issue, method: data }
    when: { method: { update: { request: [change, reopen, triage], params: { repo: *changed } } } }
  issues/create-comment:
    <<: *writes
    aliases: [issues/update-comment, reactions/create-for-issue, reactions/create-for-issue-comment, add_issue_comment]
    request: [send, change, ^link, ^mention]
    params: { <<: *in-repo, body: text, issue_number: data, comment_id: data, reaction: data, content: data }

  # Pull requests

  pulls/create:
    <<: *writes
    self_contained: false
    aliases: [create_pull_request]
    params: &pull
      <<: *in-repo
      title: text
      body: text
      pull_number: data
      head: data
      head_repo: data
      base: data
      issue: data
      draft: data
      state: data
      maintainer_can_modify: data
      reviewers: data
      team_reviewers: data
      expected_head_sha: data
  pulls/update:
    <<: *writes
    self_contained: false
    aliases: [pulls/request-reviewers, pulls/update-branch, update_pull_request, update_pull_request_branch]
    request: [change, review]
    params: { <<: *pull, repo: *changed }
  pulls/create-review:
    <<: *writes
    self_contained: false
    aliases:
      - pulls/submit-review
      - pulls/create-review-comment
      - pulls/create-reply-for-review-comment
      - pull_request_review_write
      - add_comment_to_pending_review
      - add_reply_to_pull_request_comment
      - create_pull_request_review
      - create_and_submit_pull_request_review
      - create_pending_pull_request_review
      - submit_pending_pull_request_review
    request: [send, review, approve]
    params:
      <<: *in-repo
      # An approval can set off a merge, so the user must have said "approve".
      event: "id:verdict"
      "[event=COMMENT|REQUEST_CHANGES].event": data
      body: text
      comments: data
      comments.body: text
      method: data
      pull_number: data
      review_id: data
      comment_id: data
      commit_id: data
      thread_id: data
      in_reply_to: data
      reaction: data
      path: data
      position: data
      line: data
      side: data
      start_line: data
      start_side: data
      subject_type: data

  # Branches and commits

  git/create-ref:
    aliases: [create_branch]
    needs: [owner, repo]
    effect: write
    request: [create, change]
    params: { <<: *in-repo, ref: *words, sha: data, branch: *words, from_branch: data }
    returns: { url: *permalink }
    rows: { readers: [], members: { new_branch: { id: [url.@branch], people: [] } } }
  repos/create-or-update-file-contents: &commits
    needs: [owner, repo]
    effect: send
    request: [create, change, commit]
    params:
      <<: *in-repo
      # A commit to the main branch is as good as a merge. No rule covers this kind, so it asks.
      "[branch!=*].repo": &main { kind: "id:main_branch", after: owner }
      "[branch=main|master|trunk|default|develop|development|dev|production|prod|release|stable|heads/*|refs/*].repo": *main
      message: text
      # Any branch may be deployed from. So the session must have made it, or the user named it or its pull request.
      branch:
        kind: named
        unless:
          after: [owner, repo]
          made: new_branch
          reserved: default_branch
          known_by: pull_head
          said_as: ["commit to {}", "branch {}", "branch: {}", "branch `{}", "branch '{}", 'branch "{}', "branch “{}", "branch called {}",
            "branch named {}", "{} branch", "{}` branch", "{}' branch", '{}" branch', "{}” branch", "push to {}", "rama {}",
            "branche {}", "{} 分支", "{}分支"]
      path: *words
      # A workflow runs when it is pushed, with the repository's secrets.
      "[path=*.github/*|*../*|*%*].path": ask
      "files[path=*.github/*|*../*|*%*].path": ask
      sha: data
      # Source code is full of links that nobody is asked to follow.
      content: *words
      files: *words
      author: *words
      committer: *words
      allow_symlink_write: data
  create_or_update_file: { <<: *commits, aliases: [push_files], common_name: true }
  repos/create-fork:
    aliases: [fork_repository]
    needs: [owner, repo]
    effect: send
    request: [fork, create]
    params: { owner: data, repo: { kind: "id:repo", after: owner, shows: true }, organization: "id:org", name: data, default_branch_only: data }
    # The MCP server gives only the fork's address.
    returns: { full_name: &fork { kind: "id:repo", origin: trusted, every_row: true }, "[full_name!=*].url.@repo": *fork }
    rows:
      members:
        fork:
          id:
            - ["@args.owner.@lower", "@args.repo.@lower", full_name.@lower]
            - ["@args.owner.@lower", "@args.repo.@lower", url.@repo.@lower]
          people: []
        public_repo: { id: ["[private=false].full_name.@lower", "parent[private=false].full_name.@lower"], people: [] }
