# These checks call a tool that only the suite's own server has, `test_missing_capability`.
server:
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
