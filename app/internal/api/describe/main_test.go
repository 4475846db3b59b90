package main

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/internal/api"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/row"
)

const root = "../../../.."

func TestTheCommittedFileIsCurrent(t *testing.T) {
	fresh, err := describe(root, api.Routes())
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile("../openapi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(fresh, committed) {
		t.Error("app/internal/api/openapi.yaml is stale: run scripts/web build")
	}
}

func TestTwoTypesCannotShareASchema(t *testing.T) {
	type account struct {
		Balance int `json:"balance"`
	}
	_, err := describe(root, []route.Route{{Pattern: "GET /v1/x", Answer: reflect.TypeFor[account](), Mentions: []any{row.Account{}}}})
	if err == nil || !strings.Contains(err.Error(), "both be the schema Account") {
		t.Errorf("the error is %v", err)
	}
}
