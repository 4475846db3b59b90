package promises

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/arcade/arcade/internal/testkit"
)

// exampleOf fills in a route's path with what the tour has made.
var exampleOf = strings.NewReplacer(
	"matches/{id}", "matches/$RUNNING", "challenges/{id}", "challenges/$OPEN", "runs/{id}", "runs/$RUN",
	"proposals/{id}", "proposals/$PROPOSAL", "certificates/{id}", "certificates/$ENDED",
	"{name}", "alice", "{opponent}", "bob", "{game}", "tictactoe", "{hash}", "$HASH", "{height}", "$HEIGHT", "{path}", "account/alice",
).Replace

// exampleQuery has the parameters that make answers fuller, and exampleBodies those of POST.
var (
	exampleQuery  = map[string]string{"view": "true", "player": "alice", "bots": "true", "path": "params"}
	exampleBodies = map[string]string{
		"/v1/txs":                  `{"txs":["$TX"]}`,
		"/v1/chain/get_table_rows": `{"code":"tictactoe","scope":"alice","table":"games","json":true}`,
	}
)

// messages go over streams and WebSockets, so no route's description refers to them.
var messages = []string{"Update", "Opening", "Description", "PlayRequest", "PlayReply"}

// surveyRoutes lists each route twice. What the node's OpenAPI file describes has
// every optional field, and what the node then answers shows that the file is true.
func (tr *tour) surveyRoutes() offers {
	_, text := tr.ask("GET", "/v1/openapi.yaml", "")
	description, err := openapi3.NewLoader().LoadFromData([]byte(text))
	if err != nil {
		tr.T.Fatal(err)
	}
	found := offers{}
	for path, item := range description.Paths.Map() {
		for method, operation := range item.Operations() {
			found.add(method+" "+path+" is described", described(operation)...)
			found.add(method+" "+path+" answers", tr.answered(method, path, operation)...)
		}
	}
	for _, name := range messages {
		found.add("the message "+name+" is described", schemaFields("", description.Components.Schemas[name])...)
	}
	for _, path := range []string{"/", "/metrics", "/status", "/v1/openapi.yaml"} {
		status, _ := tr.ask("GET", path, "")
		found.add("GET "+path+" answers", fmt.Sprint(status))
	}
	_, refusal := tr.ask("GET", "/v1/accounts/nobody", "")
	found.add("a refusal answers", fieldsOf(tr.T, refusal)...)
	return found
}

// described names parameters as query:limit, and fields as 200.rows[].id:integer or body.txs:array.
func described(operation *openapi3.Operation) (words []string) {
	for _, parameter := range operation.Parameters {
		words = append(words, parameter.Value.In+":"+parameter.Value.Name)
	}
	contents := map[string]openapi3.Content{}
	if body := operation.RequestBody; body != nil {
		contents["body"] = body.Value.Content
	}
	for status, response := range operation.Responses.Map() {
		words, contents[status] = append(words, status), response.Value.Content
	}
	for name, content := range contents {
		if media := content["application/json"]; media != nil {
			words = append(words, schemaFields(name, media.Schema)...)
		}
	}
	return words
}

func schemaFields(path string, reference *openapi3.SchemaRef) (fields []string) {
	if reference == nil {
		return nil
	}
	schema := reference.Value
	for _, kind := range schema.Type.Slice() {
		if kind != "object" || len(schema.Properties) == 0 {
			fields = append(fields, path+":"+kind)
		}
	}
	for name, property := range schema.Properties {
		fields = append(fields, schemaFields(path+"."+name, property)...)
	}
	for _, part := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		fields = append(fields, schemaFields(path, part)...)
	}
	return append(fields, schemaFields(path+"[]", schema.Items)...)
}

// answered calls a route, and returns its status, the fields of its answer, and the
// parameters that it reads. A parameter shows that it is read when nonsense is refused.
func (tr *tour) answered(method, path string, operation *openapi3.Operation) []string {
	query := url.Values{}
	for name, value := range exampleQuery {
		if operation.Parameters.GetByInAndName("query", name) != nil {
			query.Set(name, value)
		}
	}
	target, body := tr.expand(exampleOf(path))+"?", tr.expand(exampleBodies[path])
	status, answer := tr.ask(method, target+query.Encode(), body)
	words := []string{fmt.Sprint(status)}
	if status != http.StatusOK {
		return words
	}
	for _, parameter := range operation.Parameters {
		nonsense := maps.Clone(query)
		nonsense.Set(parameter.Value.Name, "?")
		if status, _ := tr.ask(method, target+nonsense.Encode(), body); parameter.Value.In == "query" && status/100 == 4 {
			words = append(words, "query:"+parameter.Value.Name)
		}
	}
	if strings.HasPrefix(answer, "{") {
		words = append(words, fieldsOf(tr.T, answer)...)
	}
	// Whether the node has a snapshot yet is a matter of timing.
	return slices.DeleteFunc(words, func(word string) bool { return word == ".snapshots[]:number" })
}

// ask returns no text for a stream of events, which never ends.
func (tr *tour) ask(method, target, body string) (status int, text string) {
	request, err := http.NewRequestWithContext(tr.T.Context(), method, tr.node.URL+target, strings.NewReader(body))
	if err != nil {
		tr.T.Fatal(err)
	}
	response, err := testkit.HTTP.Do(request)
	if err != nil {
		tr.T.Fatal(err)
	}
	defer response.Body.Close()
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response.StatusCode, ""
	}
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		tr.T.Fatal(err)
	}
	return response.StatusCode, string(answer)
}
