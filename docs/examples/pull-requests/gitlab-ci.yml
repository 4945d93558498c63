# Needs the variables BENCHLINE_REPOSITORY and GITLAB_TOKEN, a masked project access token with
# the api scope. Give the token the environment scope "benchline", so that only the jobs that
# name that environment get it.
stages: [measure, publish]

default:
  image: debian:stable
  before_script:
    - apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates default-jdk-headless maven git gcc libc6-dev
    - git clone --depth 1 "$BENCHLINE_REPOSITORY" /opt/benchline
    - export PATH=/opt/benchline:$PATH

variables:
  GIT_DEPTH: "0"

measure:
  stage: measure
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # A merged-results pipeline has the target's tip merged in; any other starts from the fork point.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    # Exit code 1 is a failed benchmark, which the comment should report.
    - benchline ab benchmarks --base "rev=$base" --save ab.json || [ $? -eq 1 ]
    - benchline comment ab.json --fail-on regression,failed --save review.json --report report.html
  artifacts:
    when: always
    paths: [review.json, report.html]

post:
  stage: publish
  rules:
    # A fork's pipeline has no token.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      when: always
  environment: {name: benchline, action: access}
  resource_group: benchline-comment-$CI_MERGE_REQUEST_IID
  variables:
    GIT_STRATEGY: none
  script:
    - benchline post review.json --key Benchmarks --snippet

record:
  stage: measure
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  environment: {name: benchline, action: access}
  script:
    - benchline run benchmarks --branch "$CI_DEFAULT_BRANCH" || [ $? -eq 1 ]
    - benchline sync "$CI_SERVER_PROTOCOL://benchline:$GITLAB_TOKEN@$CI_SERVER_HOST:$CI_SERVER_PORT/$CI_PROJECT_PATH.git" --push
