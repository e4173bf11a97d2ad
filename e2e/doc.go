// Package e2e tests hsql as its users meet it: through MySQL clients, on both stores.
package e2e
