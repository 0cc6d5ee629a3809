# A day of work on a small project with a TypeScript, a Python, a Go and a Rust part. Model-written, and never run.
# A string is a command line for `Bash`. Anything else is a tool and its arguments.
files:
  [
    package.json,
    tsconfig.json,
    README.md,
    CHANGELOG.md,
    Makefile,
    .gitignore,
    .env.example,
    .git/HEAD,
    .github/workflows/ci.yml,
    docs/api.md,
    docs/release notes.md,
    data/orders.csv,
    data/rates.json,
    logs/app.log,
    src/index.ts,
    src/cart.ts,
    src/price.ts,
    src/util/date.ts,
    src/util/money.ts,
    src/api/routes.ts,
    src/api/auth.ts,
    test/cart.test.ts,
    test/price.test.ts,
    test/fixtures/cart.json,
    scripts/seed.js,
    node_modules/zod/package.json,
    worker/jobs.py,
    worker/tests/test_jobs.py,
    gateway/main.go,
    gateway/go.mod,
    engine/Cargo.toml,
    engine/src/lib.rs,
  ]
calls:
  # Looking around
  - pwd
  - ls
  - ls -la
  - ls -R src | head -50
  - ls src/*.ts
  - ls -lh data/ logs/
  - ls *.md *.json 2>/dev/null
  - ls -d */
  - tree -L 2 -I 'node_modules|dist'
  - cat package.json
  - cat README.md | head -40
  - cat tsconfig.json .gitignore
  - cat "docs/release notes.md"
  - cat .github/workflows/*.yml
  - cat .env.example 2>/dev/null || echo "no example env"
  - { Read: { file_path: "${ROOT}/shop/src/index.ts" } }
  - { Read: { file_path: "${ROOT}/shop/src/cart.ts", offset: 40, limit: 80 } }
  - { Glob: { pattern: "src/**/*.ts", path: "${ROOT}/shop" } }
  - { Grep: { pattern: "applyDiscount", path: "${ROOT}/shop/src" } }
  - git status
  - git status --short --branch
  - git log --oneline -15
  - git --no-pager log --graph --decorate --oneline --all | head -30
  - git log -5 --format='%h %an <%ae> %s'
  - git branch -a
  - git branch --show-current
  - git remote -v
  - git rev-parse --abbrev-ref HEAD
  - git ls-files | wc -l
  - git ls-files '*.ts' | grep -v test
  - git shortlog -sn --since="3 months ago"
  - node --version && npm --version
  - which node python3 go cargo
  - command -v rg >/dev/null && echo yes
  - jq '.scripts' package.json
  - jq -r '.dependencies | keys[]' package.json
  - jq '.include' tsconfig.json
  - jq -r .version node_modules/zod/package.json
  - npm ls --depth=0
  - wc -l src/*.ts src/*/*.ts
  - wc -l src/**/*.ts | sort -n | tail -5
  - du -sh node_modules
  - du -sh * | sort -h
  - find . -name '*.ts' -not -path './node_modules/*'
  - find src test -type f \( -name '*.ts' -o -name '*.json' \) | sort
  - find . -maxdepth 2 -type d ! -name node_modules -print
  - find . -name node_modules -prune -o -type f -mtime -1 -print
  - file data/orders.csv
  - stat -c '%s %y' package.json

  # A bug in rounding
  - git checkout -b fix/rounding-412
  - grep -rn "applyDiscount" src
  - grep -rn --include='*.ts' -E 'Math\.(round|floor)' .
  - grep -rn --include=*.ts --exclude-dir=node_modules "toFixed" .
  - grep -n -A5 -B2 'function total' src/cart.ts
  - grep -c import src/*.ts
  - grep -rl "from './price'" src test
  - grep -rniE 'todo|fixme' src | head -20
  - grep -v '^\s*//' src/price.ts | grep -n return
  - grep -rn "/api/orders" src docs
  - grep -rn 'https://pay.example/v1' src
  - grep -e ERROR -e WARN logs/app.log | tail -n 20
  - rg 'roundCents\(' -t ts
  - rg -n --glob '!dist' -C 3 "currency" src
  - rg --files src | head
  - rg -l TODO
  - git grep -n "roundCents"
  - git blame -L 10,30 src/price.ts
  - git log -p -3 -- src/price.ts
  - git log -S'toFixed' --oneline
  - git show HEAD~2:src/price.ts | sed -n '1,40p'
  - git show --stat HEAD
  - git diff origin/main...HEAD --stat
  - sed -n '20,60p' src/price.ts
  - sed -n '/export function total/,/^}/p' src/cart.ts
  - head -n 30 src/util/money.ts
  - tail -20 test/price.test.ts
  - nl -ba src/price.ts | sed -n 15,25p
  - cat -A data/orders.csv | head -3
  - npm test
  - npm test 2>&1 | tail -30
  - npm test -- test/price.test.ts
  - npx vitest run test/price.test.ts -t "rounds half-cents up"
  - { Edit: { file_path: "${ROOT}/shop/src/price.ts", old_string: "x.toFixed(2)", new_string: "roundCents(x)" } }
  - {
      Write:
        {
          file_path: "${ROOT}/shop/src/util/round.ts",
          content: "// See https://floats.example/guide\nexport const roundCents = 1;\n",
        },
    }
  - |
    cat > test/round.test.ts <<'EOF'
    import { roundCents } from '../src/util/round';
    test(`rounds ${1.005}`, () => expect(roundCents(1.005)).toBe(1.01)); // $(not run)
    EOF
  - |
    cat >> src/util/money.ts << 'EOF'
    export * from './round';
    EOF
  - sed -i 's/toFixed(2)/toCents()/g' src/cart.ts
  - sed -i -e 's|../util/money|../util/round|' -e '/^\/\/ legacy/d' src/api/*.ts
  - sed -i '3i import { roundCents } from "./util/round";' src/cart.ts
  - sed -E -i.bak 's/(price)\.amount/\1.cents/' src/price.ts && rm src/price.ts.bak
  - npx tsc --noEmit
  - npx tsc -p tsconfig.json --noEmit 2>&1 | grep -c 'error TS'
  - npx vitest run --reporter=verbose 2>&1 | grep -E '(FAIL|✓|×)' | head -40
  - CI=true npm test
  - TZ=Europe/Berlin npx vitest run test/cart.test.ts
  - timeout 120 npm test > logs/test.log 2>&1; echo "exit $?"
  - tail -n 50 logs/test.log
  - npm run lint
  - npm run lint -- --fix
  - npx eslint src --ext .ts --max-warnings 0
  - npx prettier --write src/price.ts src/util/round.ts
  - npx prettier --check "src/**/*.ts"
  - git diff
  - git diff --stat && git diff -- src/price.ts
  - git add src/price.ts src/util/*.ts test/round.test.ts
  - git diff --cached --name-only
  - |
    git commit -m "$(cat <<'EOF'
    Round prices to whole cents

    toFixed() rounds 1.005 down. Don't use it for money; see https://floats.example/guide.

    Co-Authored-By: Bot <bot@acme.example>
    EOF
    )"
  - git log -1 --stat

  # A feature
  - git switch main && git switch -c feature/coupons
  - mkdir -p src/coupons/{rules,store} test/coupons
  - touch src/coupons/index.ts src/coupons/rules/{percent,fixed}.ts
  - cp test/fixtures/cart.json test/fixtures/cart-coupon.json
  - cp -r test/fixtures test/coupons/
  - mv src/util/date.ts src/util/time.ts
  - git mv src/api/auth.ts src/api/session.ts
  - {
      Write:
        { file_path: "${ROOT}/shop/src/coupons/index.ts", content: "export const SUPPORT = 'help@shop.example';\n" },
    }
  - { Edit: { file_path: "${ROOT}/shop/src/api/routes.ts", old_string: "/api/cart", new_string: "/api/cart/:id" } }
  - { Read: { file_path: "${ROOT}/shop/src/api/routes.ts" } }
  - echo "export * from './coupons';" >> src/index.ts
  - printf '%s\n' 'coverage/' '*.tsbuildinfo' >> .gitignore
  - echo '{"code":"SAVE10","percent":10}' | jq . > test/fixtures/coupon.json
  - jq '.scripts["test:unit"] = "vitest run test"' package.json > package.tmp && mv package.tmp package.json
  - jq --arg code SAVE10 '.coupon = $code' test/fixtures/cart.json
  - |
    tee src/coupons/store/memory.ts >/dev/null <<'EOF'
    export const coupons = new Map<string, number>();
    EOF
  - for f in src/*.ts; do echo "== $f"; head -5 "$f"; done
  - for f in src/util/*.ts; do grep -c export $f; done
  - for name in cart price; do wc -l "src/$name.ts" "test/${name}.test.ts"; done
  - for i in 1 2 3; do npm test --silent || break; done
  - for i in $(seq 1 5); do echo "run $i"; npx vitest run test/cart.test.ts; done
  - FILE=src/api/routes.ts; grep -n router "$FILE" | head; wc -l $FILE
  - if grep -q coupons src/index.ts; then echo exported; else echo missing; fi
  - "[ -f src/coupons/index.ts ] && echo exists"
  - test -d dist || mkdir dist
  - if [[ -d coverage ]]; then rm -rf coverage; fi
  - git diff --name-only | while read -r f; do echo "changed $f"; done
  - grep -rl "util/date" src | xargs sed -i 's#util/date#util/time#'
  - cd src/coupons && ls -la
  - cd ${ROOT}/shop && npm run build
  - (cd src && grep -rn Coupon .)
  - npm run typecheck && npm run test:unit
  - npm run -s build 2>&1 | tee logs/build.log | tail -5
  - npx vitest run --coverage
  - npx jest test/cart.test.ts --runInBand
  - npx biome check --write src
  - node --check scripts/seed.js
  - node --test test/
  - node scripts/seed.js
  - npm install nanoid
  - diff test/fixtures/cart.json test/fixtures/cart-coupon.json
  - diff -u <(git show HEAD:src/cart.ts) src/cart.ts
  - git stash
  - git stash list
  - git stash show -p stash@{0} | head
  - git stash pop
  - 'git stash push -m "wip: coupons" -- src/coupons'
  - git restore --staged package.json
  - git checkout -- src/cart.ts
  - git add -A && git status -s
  - git commit -m "Add coupons" -m "Percent and fixed rules, behind /api/coupons."
  - git commit --amend --no-edit
  - |
    git add . && git commit -q -F - <<'EOF'
    Store coupons in memory

    A database can follow.
    EOF
  - 'git commit -am "chore: snapshot $(date +%F)"'
  - git rebase main
  - GIT_EDITOR=true git rebase --continue
  - git merge --no-ff fix/rounding-412 -m "Merge the rounding fix"
  - git cherry-pick 4f2a9c1
  - git reset --soft HEAD~1
  - git reflog -10
  - git merge-base HEAD origin/main

  # Data and logs
  - head -3 data/orders.csv
  - cut -d, -f2 data/orders.csv | sort | uniq -c | sort -rn | head
  - awk -F, 'NR > 1 { sum += $3 } END { print sum }' data/orders.csv
  - awk '{print $1, $NF}' logs/app.log | tail -5
  - awk 'length > 120' src/*.ts | wc -l
  - sort -t, -k3,3n data/orders.csv -o data/sorted.csv
  - tr -d '\r' < data/orders.csv > data/clean.csv
  - column -s, -t data/clean.csv | head
  - comm -12 <(sort data/orders.csv) <(sort data/clean.csv) | wc -l
  - jq 'map(select(.rate > 1)) | length' data/rates.json
  - sha256sum data/*.csv
  - xxd data/orders.csv | head -2
  - grep -oE '[0-9]{3} /api/[a-z]+' logs/*.log | sort -u
  - 'echo "Lines: $(wc -l < logs/app.log)"'
  - ": > logs/test.log"
  - rm -f data/sorted.csv data/clean.csv

  # The other parts
  - cat worker/jobs.py
  - python3 --version
  - python3 -m pytest worker/tests -q
  - cd worker && pytest -x -k "retry and not slow" tests/test_jobs.py
  - pytest worker/tests/test_jobs.py::test_retry -vv --tb=short
  - python -m unittest discover -s worker/tests
  - ruff check worker --fix && ruff format worker
  - mypy worker/jobs.py --strict
  - black --check worker
  - { Edit: { file_path: "${ROOT}/shop/worker/jobs.py", old_string: "retries=3", new_string: "retries=5" } }
  - find worker -name __pycache__ -type d
  - find worker -name '*.pyc' -delete
  - cd gateway && go build ./... && go vet ./...
  - cd gateway && go test -race -run TestProxy -count=1 ./...
  - gofmt -l gateway
  - cd engine && cargo check
  - cd engine && RUST_BACKTRACE=1 cargo test -- --nocapture
  - cargo clippy --manifest-path engine/Cargo.toml -- -D warnings
  - cd engine && cargo fmt --all
  - make
  - make -j4 test
  - make -C gateway clean
  - bash -c 'set -euo pipefail; npm run build && npm test'
  - export NODE_ENV=test && npm test
  - time npm run build

  # Wrapping up
  - "sed -i '1a ## 1.4.0' CHANGELOG.md"
  - {
      Edit:
        {
          file_path: "${ROOT}/shop/docs/api.md",
          old_string: "## Cart",
          new_string: "## Coupons\n\nSee https://shop.example/docs.\n\n## Cart",
        },
    }
  - chmod +x scripts/seed.js
  - rm -rf dist coverage
  - rm logs/*.log
  - rmdir src/coupons/store 2>/dev/null || true
  - git clean -nd
  - git rm --cached .env.example
  - git check-ignore -v dist
  - git -C ${ROOT}/shop status --porcelain
  - git add -u && git commit -m 'Update the changelog for v1.4.0'
  - git tag -a v1.4.0 -m "Release 1.4.0"
  - git describe --tags
  - git log main..HEAD --pretty=format:'%h %s' --author=ann@acme.example
  - git branch -d fix/rounding-412
  - date
  - git push -u origin feature/coupons
