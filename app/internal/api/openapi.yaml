openapi: 3.0.3
info:
  title: Arcade node
  version: "1"
  description: |
    The routes under /v1/ of a node's one HTTP port. The same port serves the page at /, Prometheus metrics at /metrics,
    and CometBFT's own RPC at its usual paths.

    Nothing here needs a login: a transaction carries its own signature, and a node never signs for a player. Names, games
    and modes are read in any letter case. Keys, seeds and hashes are hexadecimal, and other bytes are base64. A list
    answers with `rows`, and while `more` is set, `next_key` is the value that asks for the rest. Later releases may add
    fields. A refusal has a stable `code`, which proto/arcade/v1/code.proto lists.
servers:
  - url: http://127.0.0.1:8888
security: []

paths:
  /v1/info:
    get:
      operationId: getInfo
      summary: The chain, and the node's clock
      parameters:
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Info"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/node:
    get:
      operationId: getNode
      summary: How this node stands
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/health:
    get:
      operationId: getHealth
      summary: The same, but 503 unless the node is fit for players
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/openapi.yaml:
    get:
      operationId: getOpenAPI
      summary: This file
      responses:
        "200": {description: OK, content: {application/yaml: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/txs:
    post:
      operationId: sendTxs
      summary: Send signed transactions, and wait until their outcome is final
      description: |
        Up to 1,000 transactions and 4 MiB. The refusal of one is in its receipt. After ten seconds a receipt has the code 104
        (OUTCOME_UNKNOWN): send the same bytes again, which cannot act twice.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Txs"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/txs/{hash}:
    get:
      operationId: getTx
      summary: A transaction, decoded
      parameters:
        - {name: hash, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Tx"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/blocks:
    get:
      operationId: listBlocks
      summary: Blocks, newest first
      parameters:
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/BlockPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/blocks/{height}:
    get:
      operationId: getBlock
      summary: A block with its transactions
      parameters:
        - {name: height, in: path, required: true, schema: {type: integer, format: int64}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Block"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/stream:
    get:
      operationId: stream
      summary: Follow events as server-sent events, or over a WebSocket
      description: |
        Each message is an Update. The first has no events, and is the moment to read the state. Another without events follows
        15 seconds of silence. At most one of account, match and lobby may be given. The setting http.max_streams bounds the
        connections of both kinds together.
      parameters:
        - {name: account, in: query, schema: {type: string}, description: "Only this account's events."}
        - {name: match, in: query, schema: {type: integer, format: int64}, description: "Only those of this challenge or match."}
        - {name: lobby, in: query, schema: {type: string}, description: "With any value, only open challenges and the start and end of matches."}
        - {name: from, in: query, schema: {type: integer, format: int64}, description: "The first block. By default the next."}
        - {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}, description: "The last block that was received."}
      responses:
        "101": {description: A WebSocket whose text messages are Updates.}
        "200": {description: Events whose data is an Update., content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts:
    get:
      operationId: listAccounts
      summary: Accounts by name, without their keys
      parameters:
        - {name: from, in: query, schema: {type: string}, description: "The first name."}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AccountPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts/{name}:
    get:
      operationId: getAccount
      summary: An account with its keys
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts/{name}/inbox:
    get:
      operationId: getInbox
      summary: A player's running matches, plain games and challenges
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Inbox"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts/{name}/runs:
    get:
      operationId: listRuns
      summary: A player's runs, newest first, without their inputs
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts/{name}/standings:
    get:
      operationId: getStandings
      summary: A player's ratings and best scores
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Standings"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/accounts/{name}/versus/{opponent}:
    get:
      operationId: getVersus
      summary: How a player has done against another, by mode
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/opponent"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RivalryPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/games:
    get:
      operationId: listGames
      summary: The games that are enabled
      parameters:
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RulesPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/previews/{game}:
    get:
      operationId: getPreview
      summary: A picture of a game in mid-play
      parameters:
        - $ref: "#/components/parameters/game"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/View"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/boards/{game}:
    get:
      operationId: getBoard
      summary: The position that a list of moves leads to
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/mode"
        - {name: rules, in: query, schema: {type: integer, format: int64}, description: "The version of the rules. By default the newest that is enabled."}
        - {name: moves, in: query, schema: {type: string}, description: "With spaces between."}
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Position"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/pairs/{game}/{name}/{opponent}:
    get:
      operationId: getPair
      summary: The plain games and matches of two players
      description: |
        Only plain games get a view.
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/opponent"
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MatchPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches:
    get:
      operationId: listMatches
      summary: Running matches, newest first
      parameters:
        - {name: player, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MatchPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches/{id}:
    get:
      operationId: getMatch
      summary: A match that began with a challenge
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Match"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/records:
    get:
      operationId: listRecords
      summary: Matches that have ended, latest first
      parameters:
        - {name: player, in: query, schema: {type: string}}
        - {name: opponent, in: query, schema: {type: string}, description: "Needs player and game."}
        - {name: game, in: query, schema: {type: string}, description: "Needs player and opponent."}
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MatchPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/challenges:
    get:
      operationId: listChallenges
      summary: Challenges that stand
      parameters:
        - {name: to, in: query, schema: {type: string}, description: "Their receiver. Without it, those that anyone may accept."}
        - {name: from, in: query, schema: {type: string}, description: "Their sender."}
        - {name: start, in: query, schema: {type: string}, description: "The next_key of the page before."}
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ChallengePage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/challenges/{id}:
    get:
      operationId: getChallenge
      summary: A challenge, while it stands
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Challenge"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tickets/{name}/{game}:
    get:
      operationId: getTicket
      summary: A player's latest ticket for a mode
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/mode"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/runs/{id}:
    get:
      operationId: getRun
      summary: A run with its inputs, or an imported record
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/play:
    get:
      operationId: play
      summary: Step a run over a WebSocket
      description: |
        The client sends an Opening and gets a Description. Then each PlayRequest gets one PlayReply, in order, at up to 100 a
        second. A Refusal is the last message of a connection. The node reads no state here and keeps nothing; the client owns
        the clock and the log. The setting http.max_runs bounds the connections, and one that is silent for two minutes is closed.
      responses:
        "101": {description: A WebSocket of JSON text messages.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/scores/{game}:
    get:
      operationId: getScores
      summary: A leaderboard of best runs
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/mode"
        - {name: bots, in: query, schema: {type: boolean}, description: "The board of bots, in place of that of people."}
        - {name: player, in: query, schema: {type: string}, description: "Add this player's own row."}
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ScoreRanking"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/ratings/{game}:
    get:
      operationId: getRatings
      summary: A leaderboard of ratings
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/mode"
        - {name: field, in: query, schema: {type: string, enum: [all, people, bots]}}
        - {name: player, in: query, schema: {type: string}, description: "Add this player's own row."}
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RatingRanking"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/validators:
    get:
      operationId: listValidators
      summary: The validators
      parameters:
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ValidatorPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/proposals:
    get:
      operationId: listProposals
      summary: Proposals, newest first
      parameters:
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ProposalPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/proposals/{id}:
    get:
      operationId: getProposal
      summary: A proposal
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Proposal"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/chain/get_table_rows:
    post:
      operationId: getTableRows
      summary: Read a table as from an EOS node
      description: |
        The body may have any content type. Numbers and booleans may be quoted, and a field may be empty or null.
      parameters:
        - $ref: "#/components/parameters/height"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TableRequest"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/TablePage"}}}}
        default: {$ref: "#/components/responses/EOSRefusal"}
  /v1/row/{path}:
    get:
      operationId: getRow
      summary: One stored row, or the lack of it, with its Merkle proof
      parameters:
        - {name: path, in: path, required: true, schema: {type: string}, description: "Such as account/alice or match/tictactoe/alice/bob/0. Its slashes need no escaping."}
        - $ref: "#/components/parameters/height"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Proof"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/proofs:
    get:
      operationId: getProofs
      summary: Rows of the latest state, with the signed headers that vouch for them
      parameters:
        - {name: path, in: query, schema: {type: array, items: {type: string}}, description: "Up to 64 rows, as in /v1/row."}
        - {name: from, in: query, schema: {type: integer, format: int64}, description: "Leave out the handovers before this height."}
        - {name: seen, in: query, schema: {type: integer, format: int64}, description: "Wait up to three seconds to reach this height."}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Evidence"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/certificates/{id}:
    get:
      operationId: getCertificate
      summary: The file that proves an ended match or a run to someone without a node
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Certificate"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/handovers:
    get:
      operationId: listHandovers
      summary: The last header of each earlier set of validators
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/HandoverPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/headers/{height}:
    get:
      operationId: getHeader
      summary: A signed header with its validators
      parameters:
        - {name: height, in: path, required: true, schema: {type: integer, format: int64}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Header"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/history:
    get:
      operationId: getHistory
      summary: Up to 1,000 blocks or about 4 MiB, as they were signed
      parameters:
        - {name: from, in: query, schema: {type: integer, format: int64}, description: "The first height."}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Refusal"}

components:
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    opponent: {name: opponent, in: path, required: true, schema: {type: string}}
    game: {name: game, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    height: {name: height, in: query, schema: {type: integer, format: int64}, description: "Read the state after this block, if it is one of the last few. The header Arcade-Height names the block that was read."}
    limit: {name: limit, in: query, schema: {type: integer, format: int64}, description: "The most rows: 10 by default, and never over 1,000 (50 for blocks and runs)."}
    before: {name: before, in: query, schema: {type: integer, format: int64}, description: "The next_key of the page before."}
    offset: {name: offset, in: query, schema: {type: integer, format: int64}, description: "How many places to skip."}
    mode: {name: mode, in: query, schema: {type: string}, description: "The game's first mode by default."}
    view: {name: view, in: query, schema: {type: boolean}, description: "Add the picture of the board."}

  responses:
    Refusal:
      description: 400 for a bad request, 403 for a WebSocket from another origin, 404, 413, 429, or 503 if a later try may work.
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    EOSRefusal:
      description: A refusal in the shape that EOS libraries read.
      content: {application/json: {schema: {$ref: "#/components/schemas/EOSRefusal"}}}

  schemas:
    Refusal:
      type: object
      required: [code, error]
      properties:
        code: {type: integer, format: int64}
        error: {type: string, description: "For people. It may be reworded."}
    EOSRefusal:
      type: object
      required: [code, message, error]
      properties:
        code: {type: integer, format: int64, description: "The HTTP status."}
        message: {type: string}
        error: {$ref: "#/components/schemas/EOSError"}
    EOSError:
      type: object
      required: [code, name, what, details]
      properties:
        code: {type: integer, format: int64}
        name: {type: string}
        what: {type: string}
        details: {type: array, items: {type: object, properties: {message: {type: string}}}}
    Info:
      type: object
      required: [chain_id, height, app_hash, protocol, sign_up, games, limits, time]
      properties:
        chain_id: {type: string}
        height: {type: integer, format: int64}
        app_hash: {type: string, description: "The root of the state after that block."}
        protocol: {type: integer, format: int64}
        sign_up: {type: string, enum: [anyone, invited]}
        games: {type: array, items: {$ref: "#/components/schemas/GameVersion"}}
        limits: {$ref: "#/components/schemas/Limits"}
        time: {type: string, format: date-time, description: "The node's own clock."}
    GameVersion:
      type: object
      required: [name, rules]
      properties:
        name: {type: string}
        rules: {type: integer, format: int64}
    Limits:
      type: object
      properties:
        block_work: {type: integer, format: int64}
        plain_games: {type: integer, format: int64}
        challenges: {type: integer, format: int64}
        running_matches: {type: integer, format: int64}
        spare_runs: {type: integer, format: int64}
    Node:
      type: object
      required: [status, detail, chain_id, height, first_block, snapshots, peers, name, validator_key, power, peer, protocol, games]
      properties:
        status: {type: string, enum: [ok, alone, restoring, syncing, stalled]}
        detail: {type: string}
        chain_id: {type: string}
        height: {type: integer, format: int64}
        done: {type: integer, format: int64, description: "Chunks or blocks, while it catches up."}
        total: {type: integer, format: int64, description: "Chunks or blocks, while it catches up."}
        first_block: {type: integer, format: int64}
        snapshots: {type: array, items: {type: integer, format: int64}}
        peers: {type: integer, format: int64}
        name: {type: string}
        validator_key: {type: string}
        power: {type: integer, format: int64}
        peer: {type: string, description: "ID@HOST:PORT"}
        protocol: {type: integer, format: int64}
        games: {type: array, items: {$ref: "#/components/schemas/GameVersion"}, description: "What the program knows, enabled or not."}
    Txs:
      type: object
      required: [txs]
      properties:
        txs: {type: array, items: {type: string, format: byte}, description: "Each an encoded arcade.v1.Tx."}
    Results:
      type: object
      required: [results]
      properties:
        results: {type: array, items: {$ref: "#/components/schemas/Receipt"}}
    Receipt:
      type: object
      required: [hash, height, code]
      properties:
        hash: {type: string}
        height: {type: integer, format: int64, description: "0 if it reached no block."}
        code: {type: integer, format: int64, description: "0 for success."}
        error: {type: string}
        ids: {type: array, items: {type: integer, format: int64}, description: "What its actions made, in order."}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
    Tx:
      type: object
      required: [hash, height, code, account, public_key, nonce, actions]
      properties:
        hash: {type: string}
        height: {type: integer, format: int64, description: "0 if it reached no block."}
        code: {type: integer, format: int64, description: "0 for success."}
        error: {type: string}
        ids: {type: array, items: {type: integer, format: int64}, description: "What its actions made, in order."}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        account: {type: string}
        public_key: {type: string}
        nonce: {type: integer, format: int64}
        expires: {type: string, format: date-time}
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
    Action:
      type: object
      required: [name, data]
      properties:
        name: {type: string}
        data: {type: object, description: "Its fields, as in proto/arcade/v1."}
    Event:
      type: object
      required: [type]
      properties:
        type: {type: string}
        by: {type: string}
        game: {type: string}
        host: {type: string, description: "For a challenge, its sender."}
        challenger: {type: string}
        id: {type: integer, format: int64}
        detail: {type: string, description: "The move, result, account or key."}
    Update:
      type: object
      required: [height, events]
      properties:
        height: {type: integer, format: int64}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
    Block:
      type: object
      required: [height, hash, time, app_hash, proposer, tx_count]
      properties:
        height: {type: integer, format: int64}
        hash: {type: string}
        time: {type: string, format: date-time, description: "When the block before it was committed."}
        app_hash: {type: string, description: "The root of the state before it."}
        proposer: {type: string}
        tx_count: {type: integer, format: int64}
        txs: {type: array, items: {$ref: "#/components/schemas/Tx"}}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}, description: "Those of the settlement before its transactions."}
    Account:
      type: object
      required: [name, creator, contract, bot]
      properties:
        name: {type: string}
        creator: {type: string}
        contract: {type: string, description: "The game that the name stands for in EOS-style commands."}
        bot: {type: boolean}
        keys: {type: array, items: {$ref: "#/components/schemas/AccountKey"}}
    AccountKey:
      type: object
      required: [public_key, role, nonce]
      properties:
        public_key: {type: string}
        role: {type: string, enum: [active, play]}
        expires: {type: string, format: date-time}
        nonce: {type: integer, format: int64, description: "The highest that it has spent."}
    Rules:
      type: object
      required: [name, title, help, rules, aliases, matches, runs]
      properties:
        name: {type: string}
        title: {type: string}
        help: {type: string}
        rules: {type: integer, format: int64}
        aliases: {type: array, items: {type: string}}
        matches: {type: array, items: {$ref: "#/components/schemas/Mode"}, description: "For two players."}
        runs: {type: array, items: {$ref: "#/components/schemas/Mode"}, description: "For one."}
    Mode:
      type: object
      required: [name, summary]
      properties:
        name: {type: string}
        summary: {type: string}
        tick_ms: {type: number, description: "Set for a run in real time."}
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
    Key:
      type: object
      required: [names, label, input]
      properties:
        names: {type: array, items: {type: string}, description: "Arrows by name, enter, or single characters."}
        label: {type: string}
        input: {type: integer, format: int64}
    View:
      type: object
      description: All that a screen shows of a game at one moment.
      required: [grid, tiles, status]
      properties:
        grid: {$ref: "#/components/schemas/Grid"}
        tiles: {type: array, items: {$ref: "#/components/schemas/Tile"}}
        panels: {type: array, items: {$ref: "#/components/schemas/Panel"}}
        status: {type: string}
        moves: {type: array, items: {type: string}, description: "On a board, the move that each cell plays, or an empty text."}
        last: {type: array, items: {type: integer, format: int64}, description: "The cells of the latest move."}
        line: {type: array, items: {type: integer, format: int64}, description: "The cells that decided the game."}
    Grid:
      type: object
      required: [rows, columns, cells]
      properties:
        rows: {type: integer, format: int64}
        columns: {type: integer, format: int64}
        cells: {type: array, items: {type: integer, format: int64}, description: "Indexes into the tiles, row by row."}
    Tile:
      type: object
      required: [name, glyph, shape]
      properties:
        name: {type: string}
        glyph: {type: string}
        shape: {type: string, enum: [blank, square, outline, disc, ring, cross]}
        color: {type: string}
    Panel:
      type: object
      required: [label]
      properties:
        label: {type: string}
        text: {type: string}
        grid: {$ref: "#/components/schemas/Grid"}
    Position:
      type: object
      required: [moves, winner, reason, view]
      properties:
        moves: {type: array, items: {type: string}}
        winner: {type: string, enum: [none, first, second, draw]}
        reason: {type: string}
        view: {$ref: "#/components/schemas/View"}
    Game:
      type: object
      description: A row of the contract's table.
      required: [challenger, host, turn, winner, board]
      properties:
        challenger: {type: string}
        host: {type: string}
        turn: {type: string}
        winner: {type: string, description: "none, draw or a player."}
        board: {type: array, items: {type: integer, format: int64}, description: "Row by row: 0 empty, 1 the host's, 2 the challenger's."}
    Match:
      type: object
      required: [challenger, host, turn, winner, board, game, id, mode, rules, moves, reason, revision, ended]
      properties:
        challenger: {type: string}
        host: {type: string}
        turn: {type: string}
        winner: {type: string, description: "none, draw or a player."}
        board: {type: array, items: {type: integer, format: int64}, description: "Row by row: 0 empty, 1 the host's, 2 the challenger's."}
        game: {type: string}
        id: {type: integer, format: int64, description: "0 for a plain game."}
        mode: {type: string}
        rules: {type: integer, format: int64}
        moves: {type: array, items: {type: string}}
        reason: {type: string}
        revision: {type: integer, format: int64, description: "Changes with the position. An action may name it."}
        ended: {type: boolean, description: "Set once the result is final."}
        terms: {$ref: "#/components/schemas/Terms"}
        clocks: {$ref: "#/components/schemas/Clocks"}
        offers: {type: array, items: {$ref: "#/components/schemas/Offer"}}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        ratings: {type: array, items: {$ref: "#/components/schemas/RatingChange"}}
        view: {$ref: "#/components/schemas/View"}
    Terms:
      type: object
      required: [opening, clock, total_ms, increment_ms, per_move_ms, rated, takebacks]
      properties:
        opening: {type: array, items: {type: string}}
        clock: {type: string, description: "Such as 5m+3s, 30s/move or none."}
        total_ms: {type: integer, format: int64}
        increment_ms: {type: integer, format: int64}
        per_move_ms: {type: integer, format: int64}
        rated: {type: boolean}
        takebacks: {type: boolean}
    Clocks:
      type: object
      description: The time left when the row was read.
      required: [host_ms, challenger_ms, running]
      properties:
        host_ms: {type: integer, format: int64}
        challenger_ms: {type: integer, format: int64}
        running: {type: string, description: "The player whose time runs, if any."}
    Offer:
      type: object
      required: [kind, by]
      properties:
        kind: {type: string, enum: [draw, takeback, restart]}
        by: {type: string}
    RatingChange:
      type: object
      required: [player, before, after]
      properties:
        player: {type: string}
        before: {type: number}
        after: {type: number}
    Challenge:
      type: object
      required: [id, from, to, game, mode, terms, starter]
      properties:
        id: {type: integer, format: int64, description: "The match will keep it."}
        from: {type: string}
        to: {type: string, description: "Empty if anyone may accept."}
        game: {type: string}
        mode: {type: string}
        terms: {$ref: "#/components/schemas/Terms"}
        starter: {type: string, enum: [sender, receiver, random]}
        expires: {type: string, format: date-time}
    Inbox:
      type: object
      required: [matches, sent, received]
      properties:
        matches: {type: array, items: {$ref: "#/components/schemas/Match"}}
        sent: {type: array, items: {$ref: "#/components/schemas/Challenge"}}
        received: {$ref: "#/components/schemas/ChallengePage"}
    Ticket:
      type: object
      required: [id, player, game, mode, rules, attempts, seed, used]
      properties:
        id: {type: integer, format: int64}
        player: {type: string}
        game: {type: string}
        mode: {type: string}
        rules: {type: integer, format: int64}
        attempts: {type: integer, format: int64}
        seed: {type: string, description: "Empty for one block after it was drawn."}
        started_at: {type: string, format: date-time}
        used: {type: boolean}
    Run:
      type: object
      required: [id, player, game, mode, rules, seed, ticks, score, bot, ticket, ranked, standing, was_best]
      properties:
        id: {type: integer, format: int64}
        player: {type: string}
        game: {type: string}
        mode: {type: string}
        rules: {type: integer, format: int64}
        seed: {type: string}
        inputs: {type: string, format: byte, description: "The log, as in formats.md."}
        ticks: {type: integer, format: int64}
        score: {type: integer, format: int64}
        bot: {type: boolean}
        ticket: {type: integer, format: int64}
        ranked: {type: boolean}
        standing: {type: string, enum: [pending, ranked, late, offline, superseded, imported]}
        was_best: {type: boolean}
        submitted_at: {type: string, format: date-time}
        moves: {type: array, items: {type: string}, description: "An imported record's."}
        winner: {type: string, enum: [none, first, second, draw]}
    Score:
      type: object
      required: [rank, player, score, id, game, mode, bot, attempts, achieved_at]
      properties:
        rank: {type: integer, format: int64}
        player: {type: string}
        score: {type: integer, format: int64}
        id: {type: integer, format: int64, description: "The run's."}
        game: {type: string}
        mode: {type: string}
        bot: {type: boolean}
        attempts: {type: integer, format: int64}
        achieved_at: {type: string, format: date-time}
    Rating:
      type: object
      required: [rank, player, rating, deviation, provisional, wins, draws, losses, opponents, game, mode, bot, played_at]
      properties:
        rank: {type: integer, format: int64}
        player: {type: string}
        rating: {type: number}
        deviation: {type: number}
        provisional: {type: boolean}
        wins: {type: integer, format: int64}
        draws: {type: integer, format: int64}
        losses: {type: integer, format: int64}
        opponents: {type: integer, format: int64}
        game: {type: string}
        mode: {type: string}
        bot: {type: boolean}
        played_at: {type: string, format: date-time}
    ScoreRanking:
      type: object
      required: [game, mode, rows, total]
      properties:
        game: {type: string}
        mode: {type: string}
        rows: {type: array, items: {$ref: "#/components/schemas/Score"}}
        total: {type: integer, format: int64}
        own: {$ref: "#/components/schemas/Score"}
    RatingRanking:
      type: object
      required: [game, mode, rows, total]
      properties:
        game: {type: string}
        mode: {type: string}
        rows: {type: array, items: {$ref: "#/components/schemas/Rating"}}
        total: {type: integer, format: int64}
        own: {$ref: "#/components/schemas/Rating"}
    Standings:
      type: object
      required: [ratings, scores]
      properties:
        ratings: {type: array, items: {$ref: "#/components/schemas/Rating"}}
        scores: {type: array, items: {$ref: "#/components/schemas/Score"}}
    Rivalry:
      type: object
      required: [player, opponent, game, mode, wins, draws, losses, rated]
      properties:
        player: {type: string}
        opponent: {type: string}
        game: {type: string}
        mode: {type: string}
        wins: {type: integer, format: int64}
        draws: {type: integer, format: int64}
        losses: {type: integer, format: int64}
        rated: {type: integer, format: int64, description: "How many of them were rated."}
    Validator:
      type: object
      required: [account, public_key, power]
      properties:
        account: {type: string}
        public_key: {type: string}
        power: {type: integer, format: int64}
    Proposal:
      type: object
      required: [id, proposer, change, "yes", "no", ready, awaited, verdict, height]
      properties:
        id: {type: integer, format: int64}
        proposer: {type: string}
        change: {$ref: "#/components/schemas/Change"}
        "yes": {type: array, items: {type: string}}
        "no": {type: array, items: {type: string}}
        ready: {type: array, items: {type: string}}
        awaited: {type: array, items: {type: string}, description: "Those who have yet to say that they are ready."}
        verdict: {type: string, enum: [pending, enacted, rejected, void]}
        height: {type: integer, format: int64}
    Change:
      type: object
      description: Exactly one field is set.
      properties:
        add_validator: {$ref: "#/components/schemas/Validator"}
        remove_validator: {type: string}
        enable_game: {$ref: "#/components/schemas/GameVersion"}
        set_limits: {$ref: "#/components/schemas/Limits"}
        set_sign_up: {type: string, enum: [anyone, invited]}
        raise_protocol: {type: integer, format: int64}
    TableRequest:
      type: object
      required: [code, scope, table]
      properties:
        code: {type: string, description: "A game, or an account with a contract."}
        scope: {type: string, description: "The host, or with index 2 the challenger."}
        table: {type: string, enum: [games, matches]}
        json: {type: boolean, description: "If false, rows of games are packed, in hexadecimal."}
        lower_bound: {type: string, description: "Inclusive: a name, its decimal uint64 form, or NAME/ID."}
        upper_bound: {type: string, description: "Inclusive: a name, its decimal uint64 form, or NAME/ID."}
        index_position: {oneOf: [{type: string}, {type: integer}]}
        key_type: {type: string, description: "With name, next_key is a decimal uint64 where it can be."}
        limit: {type: integer, format: int64}
        reverse: {type: boolean}
        show_payer: {type: boolean}
    TablePage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {anyOf: [{$ref: "#/components/schemas/Game"}, {$ref: "#/components/schemas/Match"}, {$ref: "#/components/schemas/PaidRow"}, {type: string}]}}
        more: {type: boolean}
        next_key: {type: string}
    PaidRow:
      type: object
      required: [data, payer]
      properties:
        data: {anyOf: [{$ref: "#/components/schemas/Game"}, {$ref: "#/components/schemas/Match"}, {type: string}]}
        payer: {type: string}
    Proof:
      type: object
      required: [height, key, value, proof]
      properties:
        height: {type: integer, format: int64, description: "The block whose app hash is the root."}
        key: {type: string, format: byte}
        value: {type: string, format: byte, nullable: true, description: "The row's protobuf, or null."}
        proof: {type: string, format: byte, description: "An ics23.CommitmentProof under SmtSpec."}
    Evidence:
      type: object
      required: [rows, header, handovers]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Proof"}}
        header: {type: string, format: byte, description: "A tendermint.types.LightBlock."}
        handovers: {type: array, items: {type: string, format: byte}}
    Certificate:
      type: object
      required: [kind, format, chain_id, record, value, proof, header, handovers]
      properties:
        kind: {type: string, enum: [certificate]}
        format: {type: integer, format: int64}
        chain_id: {type: string}
        record: {$ref: "#/components/schemas/Certified"}
        value: {type: string, format: byte}
        proof: {type: string, format: byte}
        header: {type: string, format: byte, description: "A tendermint.types.LightBlock."}
        handovers: {type: array, items: {type: string, format: byte}}
    Certified:
      type: object
      description: The proved row, in words.
      required: [table, id, game, mode, rules, at]
      properties:
        table: {type: string, enum: [match, run]}
        id: {type: integer, format: int64}
        game: {type: string}
        mode: {type: string}
        rules: {type: integer, format: int64}
        at: {type: string, format: date-time}
        host: {type: string}
        challenger: {type: string}
        rated: {type: boolean}
        winner: {type: string}
        reason: {type: string}
        moves: {type: string}
        player: {type: string}
        score: {type: integer, format: int64}
        ticks: {type: integer, format: int64}
        seed: {type: string}
        standing: {type: string}
        bot: {type: boolean}
    Header:
      type: object
      required: [header]
      properties:
        header: {type: string, format: byte, description: "A tendermint.types.LightBlock."}
    History:
      type: object
      required: [oldest, blocks]
      properties:
        oldest: {type: integer, format: int64, description: "The first block that the node holds."}
        blocks: {type: array, items: {$ref: "#/components/schemas/SignedBlock"}}
    SignedBlock:
      type: object
      required: [block, commit]
      properties:
        block: {type: string, format: byte, description: "A tendermint.types.Block."}
        commit: {type: string, format: byte, description: "A tendermint.types.Commit."}
    Opening:
      type: object
      required: [game, rules, seed]
      properties:
        game: {type: string}
        mode: {type: string}
        rules: {type: integer, format: int64}
        seed: {type: string}
        log: {type: string, format: byte, description: "What was played before, as in formats.md."}
        replay: {type: boolean, description: "The log is whole, and requests move about in it."}
    Description:
      type: object
      required: [tick_ms, keys, inputs, tick_work, input_work, forks]
      properties:
        tick_ms: {type: number, description: "0 for a game of turns."}
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
        inputs: {type: integer, format: int64, description: "The N of the encoding of a log."}
        tick_work: {type: integer, format: int64}
        input_work: {type: integer, format: int64}
        forks: {type: boolean, description: "Whether replies have forks."}
    PlayRequest:
      type: object
      required: [tick]
      properties:
        tick: {type: integer, format: int64, description: "How many ticks have been played. Only in a replay may it go back."}
        inputs: {type: array, items: {$ref: "#/components/schemas/TimedInput"}, description: "Those not yet sent, in order, up to and including that tick."}
    TimedInput:
      type: object
      required: [tick, input]
      properties:
        tick: {type: integer, format: int64}
        input: {type: integer, format: int64}
    PlayReply:
      type: object
      required: [tick, frames]
      properties:
        tick: {type: integer, format: int64, description: "Less than was asked for if the run ended earlier or an input was refused."}
        frames: {type: array, items: {$ref: "#/components/schemas/Frame"}, description: "That tick and about a second more, without further input."}
        forks: {type: array, items: {$ref: "#/components/schemas/Fork"}}
        refused: {type: string, description: "Why the game refused an input, which is dropped with those after it."}
    Frame:
      type: object
      description: A view as its difference from the frame before. The view is set, without cells, if anything else has changed.
      required: [score]
      properties:
        view: {$ref: "#/components/schemas/View"}
        cells: {type: array, items: {type: integer, format: int64}, description: "Pairs of an index and its new value."}
        score: {type: integer, format: int64}
        over: {type: boolean}
    Fork:
      type: object
      description: The frames that follow that of a tick if it gets one more input.
      required: [tick, input, frames]
      properties:
        tick: {type: integer, format: int64}
        input: {type: integer, format: int64}
        frames: {type: array, items: {$ref: "#/components/schemas/Frame"}}
    AccountPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Account"}}
        more: {type: boolean}
        next_key: {type: string}
    BlockPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Block"}}
        more: {type: boolean}
        next_key: {type: string}
    ChallengePage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Challenge"}}
        more: {type: boolean}
        next_key: {type: string}
    MatchPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Match"}}
        more: {type: boolean}
        next_key: {type: string}
    ProposalPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Proposal"}}
        more: {type: boolean}
        next_key: {type: string}
    RivalryPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Rivalry"}}
        more: {type: boolean}
        next_key: {type: string}
    RulesPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Rules"}}
        more: {type: boolean}
        next_key: {type: string}
    RunPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Run"}}
        more: {type: boolean}
        next_key: {type: string}
    ValidatorPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Validator"}}
        more: {type: boolean}
        next_key: {type: string}
    HandoverPage:
      type: object
      required: [rows, more, next_key]
      properties:
        rows: {type: array, items: {type: string, format: byte}}
        more: {type: boolean}
        next_key: {type: string}
