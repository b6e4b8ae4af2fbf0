openapi: 3.1.0
info:
  description: Served over the verifier's Unix socket and HTTPS. Later versions only add routes and fields.
  title: Assent verifier
  version: "1"
paths:
  /healthz:
    get:
      operationId: Health
      parameters:
      - description: With PostgreSQL, asks only whether this verifier leads.
        in: query
        name: leader
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Health"
          description: The verifier can answer.
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Health"
          description: The verifier refuses everything, or stands by.
      security: []
  /livez:
    get:
      operationId: Live
      responses:
        "204":
          description: The verifier is not stuck. It may be starting, or refusing everything.
      security: []
  /metrics:
    get:
      operationId: Metrics
      responses:
        "200":
          content:
            text/plain: {}
          description: Totals in the Prometheus text format, without names.
      security: []
  /v1/activity/prune:
    post:
      description: PruneActivity asks an owner to delete all activity so far.
      operationId: PruneActivity
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Asking"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/activity/settings:
    get:
      description: ActivitySettings returns how much is stored, and for how long.
      operationId: ActivitySettings
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.ActivitySettings"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
    post:
      description: SetActivity asks an owner to change those settings. What is left out stays.
      operationId: SetActivity
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.SetActivity"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/agreements:
    post:
      description: Agree asks for one signature over those of the files that are not in force already.
      operationId: Agree
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Agree"
        description: At most 25600 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/audit/bundle:
    get:
      operationId: Bundle
      responses:
        "200":
          content:
            application/jsonl: {}
          description: An audit bundle, as audit.md describes it.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/audit/countersign:
    post:
      description: Countersign asks an owner to sign both chains as they are now.
      operationId: Countersign
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Asking"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/authority:
    post:
      description: Alter opens a request for a change to people, keys, machines or rules.
      operationId: Alter
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Alter"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/changes:
    get:
      description: Changes answers as soon as the revision differs from the caller's, or after a long poll.
      operationId: Changes
      parameters:
      - in: query
        name: after
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/overview.Revision"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/channels:
    get:
      description: Channels lists the channels. Only an owner on the page learns where they lead.
      operationId: Channels
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Channels"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
    post:
      description: AddChannel asks an owner to send notifications to a destination.
      operationId: AddChannel
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.AddChannel"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/channels/remove:
    post:
      description: "RemoveChannel asks an owner to end a channel. That is not doing less: it would silence them."
      operationId: RemoveChannel
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.NamedChannel"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/channels/test:
    post:
      description: TestChannels sends a message at once, past the outbox, and says how each channel took it.
      operationId: TestChannels
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.NamedChannel"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Channels"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/check:
    post:
      description: Check judges a seat's actions, and asks the owner where the team's lists say so.
      operationId: Check
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Check"
        description: At most 20480 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Verdict"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/clock:
    post:
      description: Clock asks an owner to let the verifier go on although its system clock went back.
      operationId: Clock
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Asking"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/commands:
    post:
      description: Exec asks to run one command once.
      operationId: Exec
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Exec"
        description: At most 25600 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/commands/spend:
    post:
      description: Spend uses up a command's grant. Of any number of callers, one succeeds.
      operationId: Spend
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Spend"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Spent"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/commits:
    get:
      description: SignedCommits lists the commits that were last signed for an audience, on any machine.
      operationId: SignedCommits
      parameters:
      - in: query
        name: audience
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.SignedCommits"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
      - pipeline: []
    post:
      description: AgreeCommit asks for a signature over a commit, unless one is in force and unspent.
      operationId: AgreeCommit
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.AgreeCommit"
        description: At most 4096 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
      - pipeline: []
  /v1/decision-rules:
    get:
      description: DecisionRules returns the rules that apply to a team, or the owner-wide ones alone.
      operationId: DecisionRules
      parameters:
      - in: query
        name: project
        schema:
          type: string
      - in: query
        name: seat
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.DecisionRules"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
    post:
      description: SetDecisionRules asks an owner to sign the owner-wide rules.
      operationId: SetDecisionRules
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.SetDecisionRules"
        description: At most 1024 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/decisions:
    get:
      description: Decisions lists a team's decisions or, for a person, those of every team.
      operationId: Decisions
      parameters:
      - in: query
        name: project
        schema:
          type: string
      - in: query
        name: seat
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Decisions"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
      - seat: []
    post:
      description: OpenDecision puts a question to the caller's team.
      operationId: OpenDecision
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.OpenDecision"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Decision"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/decisions/{id}:
    get:
      description: Decision returns one decision's whole trace.
      operationId: Decision
      parameters:
      - in: query
        name: project
        schema:
          type: string
      - in: query
        name: seat
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Decision"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
      - seat: []
  /v1/decisions/{id}/requests:
    post:
      description: StepDecisionInPerson prepares a step for the signed-in person to sign.
      operationId: StepDecisionInPerson
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.DecisionStep"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
  /v1/decisions/{id}/steps:
    post:
      description: StepDecision records a seat's or a machine's step. A step that is the decider's, when that is a person, becomes a request for their signature.
      operationId: StepDecision
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.DecisionStep"
        description: At most 1024 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/devices:
    get:
      description: Devices lists people, passkeys, machines and signing rules.
      operationId: Devices
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Devices"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/envelopes:
    get:
      description: Envelopes says how much each of the machine's teams has used.
      operationId: Envelopes
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: "#/components/schemas/api.Envelope"
                type:
                - array
                - "null"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/head:
    get:
      description: Head returns the head, with the proof that it continues the caller's size.
      operationId: Head
      parameters:
      - in: query
        name: size
        schema:
          type: integer
      - in: query
        name: steps
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/overview.Witnessed"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/log:
    get:
      description: Log returns one page of the ledger and the activity log, as far as they concern the caller.
      operationId: Log
      parameters:
      - in: query
        name: team
        schema:
          type: string
      - in: query
        name: seat
        schema:
          type: string
      - in: query
        name: run
        schema:
          type: string
      - description: Person matches, by name or id, who signed or whose machine asked.
        in: query
        name: person
        schema:
          type: string
      - in: query
        name: result
        schema:
          type: string
      - in: query
        name: since
        schema:
          format: date-time
          type: string
      - in: query
        name: until
        schema:
          format: date-time
          type: string
      - description: Limit is 50 unless set.
        in: query
        name: limit
        schema:
          type: integer
      - description: Before and After hold a cursor from an earlier page. A query with After is held for up to 25 seconds while there is nothing new.
        in: query
        name: before
        schema:
          type: string
      - in: query
        name: after
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.LogPage"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/machines:
    post:
      description: Connect asks an owner to admit a machine. Anyone may ask; the token they get is worth nothing until a statement that names it is signed.
      operationId: Connect
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Connect"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Admission"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - {}
  /v1/memory:
    get:
      description: Memory returns what the caller may see of its team's memory.
      operationId: Memory
      parameters:
      - in: query
        name: project
        schema:
          type: string
      - in: query
        name: seat
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Memory"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/memory/accept:
    post:
      description: AcceptMemory accepts entries on a seat's right, or asks an owner to.
      operationId: AcceptMemory
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.ChangeMemory"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/memory/propose:
    post:
      description: ProposeMemory records a proposal. Its words go in an attachment, and never in a title.
      operationId: ProposeMemory
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.ProposeMemory"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/memory.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/memory/remove:
    post:
      description: RemoveMemory removes entries on the caller's word, or asks an owner to.
      operationId: RemoveMemory
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.ChangeMemory"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/memory/requests:
    post:
      description: ChangeMemoryInPerson prepares an acceptance or a removal for the signed-in owner.
      operationId: ChangeMemoryInPerson
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/teamwork.MemoryChange"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
  /v1/memory/teams:
    get:
      description: MemoryOfTeams returns all memory, for an owner on the page.
      operationId: MemoryOfTeams
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/teamwork.Memories"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
  /v1/overview:
    get:
      description: Overview returns the start page for the person who signed in. It works whenever a revocation would, so that there is always a way to one.
      operationId: Overview
      parameters:
      - in: query
        name: skip
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/overview.Overview"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
  /v1/pairings:
    post:
      description: Pair opens a pairing. The first needs only the verifier's socket; every later one needs a credential to ask and an owner's signature to land.
      operationId: Pair
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Pair"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Admission"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - {}
      - session: []
      - machine: []
  /v1/pipelines:
    post:
      description: NewPipeline asks for a pipeline's token, which is worth nothing until that is signed.
      operationId: NewPipeline
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.NewPipeline"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Admission"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/project:
    get:
      description: Project says whether hooks must gate a folder.
      operationId: Project
      parameters:
      - in: query
        name: folder
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.ProjectStanding"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/receipt:
    get:
      description: Receipt proves the newest grant that a target names, whether or not it is in force.
      operationId: Receipt
      parameters:
      - in: query
        name: path
        schema:
          type: string
      - in: query
        name: id
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/approve.Receipt"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
      - pipeline: []
  /v1/receipt/redeem:
    post:
      description: Redeem answers a gate that holds a receipt. For a commit it spends the grant, and returns the receipt of that spending; for files it returns their own receipt under the present head.
      operationId: Redeem
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Redeem"
        description: At most 2048 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/approve.Receipt"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/recoveries:
    post:
      description: Recover serves someone who has a paper key and no passkey. It opens a pairing whose statement the new passkey and the paper key then both sign.
      operationId: Recover
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/people.Recover"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/people.Recovering"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/releases:
    post:
      description: "Release asks to switch a project's hooks off. The ledger need not know the project: the machine may have marked it under an earlier ledger."
      operationId: Release
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Release"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/reports:
    post:
      description: Report takes a machine's word on what a session of an agent program has used and changed.
      operationId: Report
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/reported.Report"
        description: At most 8192 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.ReportResult"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/requests/{id}:
    get:
      description: Read returns a request for the page.
      operationId: Read
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: brief
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - session: []
  /v1/requests/{id}/decline:
    post:
      description: Decline closes a request with a no, which needs no passkey. It is for whoever holds the link, an owner, the asker, or someone whose signature would count.
      operationId: Decline
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/signing.Declining"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - session: []
  /v1/requests/{id}/key:
    post:
      description: OfferKey writes a pairing's statement. A link takes one passkey, once.
      operationId: OfferKey
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/people.NewKey"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - session: []
  /v1/requests/{id}/outcome:
    get:
      description: Outcome answers as soon as a request has moved past the caller's knowledge of it, or after a long poll.
      operationId: Outcome
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: after
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - session: []
      - machine: []
      - seat: []
  /v1/requests/{id}/sign:
    post:
      description: Sign adds a signature to a request, and records the statement if that was the last one it needed. A bad signature leaves the request open.
      operationId: Sign
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/signing.Signature"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/answer.View"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - session: []
  /v1/requests/{id}/withdraw:
    post:
      description: Withdraw closes a request on its asker's behalf.
      operationId: Withdraw
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/signing.RequestID"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - link: []
      - machine: []
      - seat: []
  /v1/resume:
    post:
      description: Resume opens a request to bring back what is stopped, for an owner on the page.
      operationId: Resume
      requestBody:
        content:
          application/json:
            schema:
              properties: {}
              type: object
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
  /v1/revocations:
    post:
      description: HandIn records a signed revocation. The signature is its own credential, and handing it in again changes nothing.
      operationId: HandIn
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/signing.Revocation"
        description: At most 2048 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/signing.Revoked"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/revoke:
    post:
      description: Revoke takes a grant back on the word of its machine. No limit applies.
      operationId: Revoke
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Target"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.TakenBack"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/runs:
    get:
      description: SeatsAtWork lists the runs, and the seats that were only hooked in the last hour.
      operationId: SeatsAtWork
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.SeatsAtWork"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
    post:
      description: StartRun records a run, and returns its seat's token.
      operationId: StartRun
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.StartRun"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.StartedRun"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/runs/{id}:
    get:
      description: WatchRun holds a supervisor's question until its run must end, or the time is up.
      operationId: WatchRun
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: Seconds is how long the verifier may hold back a yes. A no comes at once.
        in: query
        name: seconds
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.WatchedRun"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/runs/{id}/end:
    post:
      description: EndRun takes a supervisor's word that its seat has ended, and with it the token.
      operationId: EndRun
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.WatchRun"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                properties: {}
                type: object
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/sessions:
    post:
      description: SignIn ends a sign-in.
      operationId: SignIn
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/signing.SignIn"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/signing.SessionToken"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/sessions/challenge:
    post:
      description: Challenge starts a sign-in.
      operationId: Challenge
      requestBody:
        content:
          application/json:
            schema:
              properties: {}
              type: object
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/signing.Challenge"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security: []
  /v1/status:
    get:
      description: Status returns what waits and what is in force for the caller's machine.
      operationId: Status
      parameters:
      - in: query
        name: skip
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Status"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/stop:
    post:
      description: Stop halts teams on the word of their machine, or of a seat that may stop its own.
      operationId: Stop
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Stop"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.TakenBack"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/summary:
    get:
      description: Summary adds up what agents have asked, done and used, as far as it concerns the caller.
      operationId: Summary
      parameters:
      - description: Today is when the reader's day began. It is midnight in UTC unless set.
        in: query
        name: today
        schema:
          format: date-time
          type: string
      - description: Since is Today unless set.
        in: query
        name: since
        schema:
          format: date-time
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Summary"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - session: []
      - machine: []
  /v1/sync:
    get:
      description: Sync gives a client the proofs that lead from what it knows to the present.
      operationId: Sync
      parameters:
      - in: query
        name: size
        schema:
          type: integer
      - in: query
        name: steps
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Sync"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
      - pipeline: []
  /v1/team:
    get:
      description: Team proves the agreement in force for a project, back to a person's signature.
      operationId: Team
      parameters:
      - in: query
        name: project
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.TeamProof"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
    post:
      description: AgreeTeam asks an owner for a team's agreement, or records it as a seat's own where that seat's rights cover it.
      operationId: AgreeTeam
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.AgreeTeam"
        description: At most 25600 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.TeamAsked"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
  /v1/team/allow-create:
    post:
      description: AllowCreate asks an owner to let one seat give new projects their first agreement.
      operationId: AllowCreate
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.AllowCreate"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Request"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
  /v1/team/confirm:
    post:
      description: Confirm puts another granting seat's proposal in force, exactly as it was proposed.
      operationId: Confirm
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Confirm"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.TeamAsked"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - seat: []
  /v1/team/may:
    post:
      description: "May refuses unless the calling seat may give a team command: in its own team by its may list, or \"run\" in a team that it created, if the ceilings say so."
      operationId: May
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.TeamCommand"
        description: At most 64 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                properties: {}
                type: object
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - seat: []
  /v1/team/proposals:
    get:
      description: Proposals lists the changes to the calling seat's team that wait for confirmation.
      operationId: Proposals
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Proposals"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - seat: []
  /v1/verify:
    post:
      description: Verify returns a receipt for each file, if every one is agreed and in force.
      operationId: Verify
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/api.Verify"
        description: At most 1024 KiB.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/api.Verified"
          description: The answer.
        default:
          $ref: "#/components/responses/Error"
      security:
      - machine: []
      - seat: []
components:
  responses:
    Error:
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/api.Error"
      description: "400 or 413: bad input. 401: no valid credential. 403: a refusal. 429: a limit. No error is a yes."
  schemas:
    answer.Key:
      description: A Key is what the page needs to ask a passkey for its signature.
      properties:
        id:
          contentEncoding: base64url
          type: string
        origin:
          type: string
        rp_id:
          type: string
      type: object
    answer.View:
      description: A View is a request as the page needs it.
      properties:
        attachments:
          additionalProperties:
            $ref: "#/components/schemas/approve.Attachment"
          type:
          - object
          - "null"
        barred:
          additionalProperties:
            $ref: "#/components/schemas/approve.Refusal"
          description: Barred says, by passkey, why its signature would not count.
          type:
          - object
          - "null"
        deadline:
          format: date-time
          type: string
        default:
          type: integer
        granted:
          $ref: "#/components/schemas/answer.granted"
        head:
          $ref: "#/components/schemas/approve.Head"
        id:
          type: string
        invitation:
          $ref: "#/components/schemas/answer.invitation"
        keys:
          items:
            $ref: "#/components/schemas/answer.Key"
          type:
          - array
          - "null"
        kind:
          type: string
        ledger:
          pattern: ^[0-9a-f]{64}$
          type: string
        need:
          type: integer
        next:
          $ref: "#/components/schemas/answer.next"
        now:
          format: date-time
          type: string
        onlooker:
          description: Onlooker is set for someone who has signed in and may not decline.
          type: boolean
        options:
          items:
            $ref: "#/components/schemas/answer.option"
          type:
          - array
          - "null"
        pairing:
          $ref: "#/components/schemas/answer.pairing"
        progress:
          type: integer
        refusal:
          $ref: "#/components/schemas/approve.Refusal"
        signed_by:
          items:
            type: string
          type:
          - array
          - "null"
        signed_deadline:
          description: SignedDeadline is the deadline as the statements have it, while that differs after a clock that was ahead.
          format: date-time
          type: string
        signed_keys:
          description: SignedKeys holds every passkey of those who have signed.
          items:
            contentEncoding: base64url
            type: string
          type:
          - array
          - "null"
        state:
          type: string
        title:
          type: string
      type: object
    answer.granted:
      description: granted is the choice that was signed, and what has become of it.
      properties:
        ended:
          $ref: "#/components/schemas/approve.Refusal"
        expires:
          format: date-time
          type: string
        facts:
          items:
            $ref: "#/components/schemas/display.Fact"
          type:
          - array
          - "null"
        keys:
          items:
            contentEncoding: base64url
            type: string
          type:
          - array
          - "null"
        option:
          type: integer
        revokers:
          items:
            $ref: "#/components/schemas/answer.revoker"
          type:
          - array
          - "null"
        subjects:
          description: Subjects is what a revocation would name, and Revokers who could sign it.
          items:
            $ref: "#/components/schemas/approve.Subject"
          type:
          - array
          - "null"
        title:
          type: string
        used:
          description: Used is set once a one-time grant is spent, and Ended if it does not hold for another reason.
          type: boolean
      type: object
    answer.invitation:
      description: An invitation is a pairing's link, for another device to open.
      properties:
        code:
          description: "Code is the link's QR code: rows in which 1 is dark."
          items:
            type: string
          type:
          - array
          - "null"
        link:
          type: string
      type: object
    answer.next:
      description: next is the oldest other request that the signed-in person can sign.
      properties:
        count:
          description: Count includes it.
          type: integer
        id:
          type: string
        title:
          type: string
      type: object
    answer.option:
      properties:
        label:
          type: string
        picks:
          items:
            type: string
          type:
          - array
          - "null"
        statement:
          contentEncoding: base64url
          type: string
      type: object
    answer.pairing:
      properties:
        again:
          type: boolean
        approve_url:
          type: string
        ask_name:
          type: boolean
        challenge:
          contentEncoding: base64url
          type: string
        exclude:
          items:
            contentEncoding: base64url
            type: string
          type:
          - array
          - "null"
        fingerprint:
          type: string
        origin:
          type: string
        rp_id:
          type: string
        step:
          type: string
        user_id:
          contentEncoding: base64url
          type: string
        user_name:
          type: string
      type: object
    answer.revoker:
      properties:
        id:
          contentEncoding: base64url
          type: string
        origin:
          type: string
        person:
          $ref: "#/components/schemas/approve.Person"
        rp_id:
          type: string
      type: object
    api.ActivitySettings:
      description: ActivitySettings says how much of each action is stored, and for how long.
      properties:
        detail:
          description: Detail is "counts", "metadata", "redacted" or "full".
          type: string
        keep_seconds:
          type: integer
      type: object
    api.AddChannel:
      description: AddChannel asks an owner to send notifications somewhere.
      properties:
        key:
          description: Key is a subscription's p256dh value.
          type: string
        name:
          description: Name defaults to the type, or for Web Push to the name of the passkey that signed in.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
        secret:
          description: Secret is an ntfy access token, a webhook's signing secret or a subscription's auth value.
          type: string
        type:
          description: Type is "ntfy", "webhook" or "push".
          type: string
        url:
          type: string
      type: object
    api.Admission:
      description: An Admission is a request, and for a new machine the token that is worth nothing until that request is signed.
      properties:
        ledger:
          description: Ledger is zero in the first pairing.
          pattern: ^[0-9a-f]{64}$
          type: string
        request:
          $ref: "#/components/schemas/api.Request"
        token:
          type: string
      type: object
    api.Agree:
      description: Agree asks for one signature over some files.
      properties:
        files:
          items:
            $ref: "#/components/schemas/api.File"
          type:
          - array
          - "null"
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.AgreeCommit:
      description: AgreeCommit asks for a signature over one commit for one audience.
      properties:
        audience:
          type: string
        commit:
          description: Commit is the full id, in lower case.
          type: string
        max_age_seconds:
          description: MaxAgeSeconds, if set, asks again when the signature in force is older.
          type: integer
        object:
          description: Object is the commit's raw text, if the asker has it. It must hash to Commit.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        report:
          $ref: "#/components/schemas/api.CommitReport"
          description: Report is what the asker says is new in the commit.
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.AgreeTeam:
      description: AgreeTeam asks for a team's agreement. The verifier derives the policy itself.
      properties:
        file:
          contentEncoding: base64url
          description: File is the team file, byte for byte.
          type: string
        from:
          description: From holds the files that seats start from, in the order of [grants.Policy.FromFiles], with their paths under Project.
          items:
            $ref: "#/components/schemas/api.File"
          type:
          - array
          - "null"
        project:
          description: Project is the absolute folder of the team file, in the main checkout.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.AllowCreate:
      description: AllowCreate asks an owner to let one seat create teams.
      properties:
        ceilings:
          $ref: "#/components/schemas/grants.Ceilings"
        project:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seat:
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Alter:
      description: Alter asks for a step of the authority chain that makes no new passkey.
      properties:
        insist:
          description: Insist asks to remove a person or retire a passkey although that locks a signing rule. Without it, such a change is refused with HTTP status 428.
          type: boolean
        kind:
          description: Kind is the step's kind, such as approve.KindKeyRetire.
          type: string
        paper_key:
          contentEncoding: base64url
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        rule:
          $ref: "#/components/schemas/approve.SigningRule"
          description: Rule may name its people by name.
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
        since:
          description: Since is the point of a theft. Zero means since the passkey was added.
          format: date-time
          type: string
        target:
          description: Target names a passkey, person, machine, rule or recovery, by name or by id.
          type: string
      type: object
    api.Asking:
      description: Asking is common to everything that opens a request.
      properties:
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Block:
      description: A Block is a text in full. Its format is "text", "diff", "code" or "detail", which the page folds away.
      properties:
        format:
          type: string
        text:
          type: string
        title:
          type: string
      type: object
    api.ChangeMemory:
      description: "ChangeMemory accepts or removes entries: on the caller's word if that is enough, and otherwise by an owner's signature."
      properties:
        entries:
          items:
            pattern: ^[0-9a-f]{64}$
            type: string
          type:
          - array
          - "null"
        project:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seat:
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Channel:
      description: A Channel is a way to reach the owner, and how delivery on it is going.
      properties:
        added:
          format: date-time
          type: string
        delivered:
          format: date-time
          type: string
        error:
          description: Error is the latest failure, Since the first in a row, and Retry the next attempt.
          type: string
        name:
          type: string
        retry:
          format: date-time
          type: string
        since:
          format: date-time
          type: string
        state:
          description: State is "ok", "failing" or "gone". Nothing more is sent to a channel that is gone.
          type: string
        type:
          type: string
        url:
          description: URL is only given to an owner who has signed in.
          type: string
        waiting:
          description: Waiting counts the messages in the outbox.
          type: integer
      type: object
    api.Channels:
      description: Channels lists the channels by name.
      properties:
        channels:
          items:
            $ref: "#/components/schemas/api.Channel"
          type:
          - array
          - "null"
        push_key:
          description: PushKey is the applicationServerKey for a Web Push subscription.
          type: string
      type: object
    api.Check:
      description: Check asks whether a seat may do some actions, all or none.
      properties:
        arguments:
          description: Arguments is the start of a tool's or fetch's arguments, for the log, which hides their secrets.
          type: string
        call:
          $ref: "#/components/schemas/reported.Call"
          description: Call is what the actions carry. Without it, a yes covers any arguments and any text.
        commit:
          description: Commit is the checkout's current commit; empty if there is none, or a tracked file has changed.
          type: string
        cost:
          description: Cost is what the caller has spent on the actions, in millionths.
          type: integer
        destinations:
          description: Destinations come with Pushes, one for each push. Without them, a lasting yes covers only a push that names its remote and branch.
          items:
            $ref: "#/components/schemas/grants.Destination"
          type:
          - array
          - "null"
        explain:
          description: Explain gives the verdict with its grounds, and changes and asks nothing.
          type: boolean
        no_rule_asks:
          description: NoRuleAsks is set, with Prompt, if the machine found no ask rule of the program that could have raised it.
          type: boolean
        plan:
          $ref: "#/components/schemas/api.File"
          description: Plan is the seat's plan file; its digest is zero if there is none.
        program:
          description: Program stands for the team's default seat of that agent program, if Seat is empty.
          type: string
        prompt:
          description: Prompt is set if the agent program wants a yes of its own for the actions. Only an owner gives that.
          type: boolean
        pushes:
          description: Pushes says what each git push among the actions would send.
          items:
            type: string
          type:
          - array
          - "null"
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        run:
          description: Run groups the checks of a caller without a seat token, for the envelope's bounds per run. A one-time yes serves only the run that asked.
          type: string
        scripts:
          description: "Scripts come with Call: what the commands in the verdict's Runs would run."
          items:
            $ref: "#/components/schemas/reported.Script"
          type:
          - array
          - "null"
        seat:
          description: Seat is recorded as claimed, unless the caller holds that seat's token.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
        seen:
          $ref: "#/components/schemas/grants.Observation"
        supplies:
          description: Supplies lists the statuses that the caller can answer besides wants_plan, wants_commit and wants_pushes.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    api.Command:
      description: A Command is everything that a grant to run it binds.
      properties:
        args:
          items:
            type: string
          type:
          - array
          - "null"
        binds:
          description: Binds holds further facts that the runner checks again before it runs.
          items:
            $ref: "#/components/schemas/api.Fact"
          type:
          - array
          - "null"
        files:
          description: Files are those that the arguments name.
          items:
            $ref: "#/components/schemas/api.File"
          type:
          - array
          - "null"
        folder:
          type: string
        program:
          $ref: "#/components/schemas/api.File"
      type: object
    api.CommitReport:
      description: A CommitReport compares a commit with one that was signed before. The verifier cannot check its lists.
      properties:
        added:
          $ref: "#/components/schemas/api.Listing"
          description: Added lists the commits that Base lacks, newest first; without a Base, the whole history.
        base:
          description: Base is the newest of the audience's signed commits that the asker has, if any.
          type: string
        dropped:
          $ref: "#/components/schemas/api.Listing"
          description: Dropped lists the commits that only Base has.
        files:
          $ref: "#/components/schemas/api.Listing"
          description: Files lists the files that differ from those of Base.
        shallow:
          description: Shallow says that the asker has only part of the history.
          type: boolean
      type: object
    api.Confirm:
      description: Confirm names a proposal by at least 8 digits of its id.
      properties:
        id:
          type: string
      type: object
    api.Connect:
      description: Connect asks an owner to admit a machine.
      properties:
        machine:
          description: Machine is the id of an admitted machine that needs a new token.
          type: string
        name:
          type: string
        person:
          description: Person is the owner whose machine it is, by name. It may be left out when there is only one.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.DaySummary:
      description: A DaySummary has the figures of the 24 hours from Start.
      properties:
        start:
          format: date-time
          type: string
        totals:
          $ref: "#/components/schemas/api.Totals"
      type: object
    api.Decision:
      description: A Decision is a decision as one caller sees it. No caller sees a sealed answer.
      properties:
        actionable:
          description: Actionable is set for a yes that a rule of the team file can rely on.
          type: boolean
        awaits_you:
          description: AwaitsYou, LentToYou and YouDecide say what the caller can do.
          type: boolean
        cost:
          type: integer
        dissent:
          description: Dissent lists the voices whose last answer is against the result.
          items:
            type: string
          type:
          - array
          - "null"
        id:
          pattern: ^[0-9a-f]{64}$
          type: string
        lent_to_you:
          items:
            type: string
          type:
          - array
          - "null"
        notes:
          description: Notes say what weakens the result.
          items:
            type: string
          type:
          - array
          - "null"
        obstacle:
          description: Obstacle says why the decider cannot close it with a yes.
          type: string
        result:
          description: Result is "open", [Yes], [No] or [None].
          type: string
        seconds:
          description: Seconds is the time taken so far, and Cost what was reported, in millionths.
          type: integer
        standing:
          description: Standing says in words what was decided, or what is awaited.
          type: string
        team:
          type: string
        trace:
          $ref: "#/components/schemas/decisions.Decision"
        uncounted:
          additionalProperties:
            type: string
          description: Uncounted says, by seal, why an answer does not count.
          type:
          - object
          - "null"
        you_decide:
          type: boolean
        you_may_close:
          description: YouMayClose lists the verdicts with which the caller could close it now.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    api.DecisionRules:
      description: DecisionRules holds the rules that apply, by kind of decision.
      properties:
        rules:
          additionalProperties:
            $ref: "#/components/schemas/decisions.SetRule"
          type:
          - object
          - "null"
      type: object
    api.DecisionStep:
      description: DecisionStep takes one step in a decision.
      properties:
        ballot:
          $ref: "#/components/schemas/decisions.Ballot"
          description: Ballot goes with an answer. The verifier seals it.
        event:
          $ref: "#/components/schemas/decisions.Event"
        project:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seat:
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Decisions:
      description: Decisions lists every open decision and the latest closed ones, newest first.
      properties:
        decisions:
          items:
            $ref: "#/components/schemas/api.Decision"
          type:
          - array
          - "null"
      type: object
    api.Devices:
      description: Devices is who may sign and who may ask.
      properties:
        machines:
          items:
            $ref: "#/components/schemas/approve.Machine"
          type:
          - array
          - "null"
        people:
          items:
            $ref: "#/components/schemas/api.Person"
          type:
          - array
          - "null"
        recoveries:
          items:
            $ref: "#/components/schemas/approve.Recovery"
          type:
          - array
          - "null"
        rules:
          items:
            $ref: "#/components/schemas/approve.SigningRule"
          type:
          - array
          - "null"
      type: object
    api.Envelope:
      description: An Envelope says how much of its bounds one team has used.
      properties:
        project:
          type: string
        team:
          type: string
        used:
          description: Used has a line for each bound. A bound per run is given for the busiest run.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    api.Error:
      description: An Error is the body of every answer that is not a success.
      properties:
        message:
          type: string
        next:
          type: string
        reason:
          description: Reason is set when the error is a refusal.
          type: string
      type: object
    api.Exec:
      description: Exec asks to run a command once.
      properties:
        command:
          $ref: "#/components/schemas/api.Command"
        nonce:
          contentEncoding: base64url
          description: Nonce is 32 random bytes of the asker's own.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Fact:
      description: A Fact answers who, where or for how long.
      properties:
        label:
          type: string
        value:
          type: string
      type: object
    api.File:
      description: A File is a file as the machine read it.
      properties:
        path:
          description: Path is absolute, with the links in its folder resolved.
          type: string
        sha256:
          pattern: ^[0-9a-f]{64}$
          type: string
        size:
          type: integer
        text:
          description: Text is nil for a file that is signed by digest alone.
          type: string
      type: object
    api.FrequentQuestion:
      description: A FrequentQuestion stands for the questions that one answer would end.
      properties:
        advice:
          description: Advice says how to stop being asked.
          type: string
        count:
          type: integer
        project:
          type: string
        seat:
          type: string
        signed:
          type: integer
        team:
          type: string
        what:
          description: What is the latest of them.
          type: string
      type: object
    api.Grant:
      description: A Grant is something in force.
      properties:
        expires:
          format: date-time
          type: string
        id:
          pattern: ^[0-9a-f]{64}$
          type: string
        kind:
          type: string
        once:
          description: Once is set if its first use spends it. A stop ends such a grant for good.
          type: boolean
        project:
          description: Project names the project or folder that it belongs to, with its machine.
          type: string
        signed_by:
          items:
            type: string
          type:
          - array
          - "null"
        stopped:
          type: boolean
        subjects:
          description: Subjects are those that the grant still holds for.
          items:
            $ref: "#/components/schemas/approve.Subject"
          type:
          - array
          - "null"
        time:
          format: date-time
          type: string
        title:
          type: string
        where:
          type: string
      type: object
    api.Health:
      description: Health is what anyone may learn of a verifier.
      properties:
        instance:
          description: Instance differs for each start, so that a caller can tell that two addresses lead to the same verifier.
          type: string
        ledger:
          pattern: ^[0-9a-f]{64}$
          type: string
        origin:
          type: string
        refusal:
          $ref: "#/components/schemas/approve.Refusal"
          description: Refusal says why it is refusing. It is told only over the verifier's own socket.
        relay:
          $ref: "#/components/schemas/api.RelayStatus"
          description: Relay is set if the verifier listens at one.
        status:
          description: Status is "ok", "unpaired", "refusing", or "standby" while another verifier leads. The one that leads answers /healthz?leader with "leader".
          type: string
      type: object
    api.Key:
      description: A Key is a passkey as people tell it from others.
      properties:
        added:
          format: date-time
          type: string
        handle:
          description: Handle is a short name for the id.
          type: string
        id:
          type: string
        last_used:
          description: LastUsed and Synced are the verifier's notes. Nothing is decided by them.
          format: date-time
          type: string
        name:
          type: string
        origin:
          type: string
        synced:
          type: boolean
      type: object
    api.Line:
      description: A Line tells of one ledger entry.
      properties:
        by:
          type: string
        how:
          description: How is "seen" for a passkey's signature, "told" for the word of a seat or machine, and "claimed" for a seat that a machine named.
          type: string
        id:
          pattern: ^[0-9a-f]{64}$
          type: string
        kind:
          type: string
        position:
          type: integer
        time:
          format: date-time
          type: string
        title:
          type: string
      type: object
    api.Listing:
      description: A Listing is the first 300 lines of a list, each cut to 300 bytes.
      properties:
        lines:
          items:
            type: string
          type:
          - array
          - "null"
        more:
          description: More counts the lines that are left out.
          type: integer
      type: object
    api.LogLine:
      description: A LogLine tells of a ledger entry or an action.
      properties:
        agreement:
          description: Agreement is the statement that the entry is, takes back or relies on, or that the action was judged under.
          pattern: ^[0-9a-f]{64}$
          type: string
        arguments:
          description: Arguments are those of a tool or fetch, with secrets hidden. Long ones are cut.
          type: string
        by:
          type: string
        cost:
          description: Cost is the spend that the agent reported, in millionths.
          type: integer
        count:
          description: Count is the number of actions, at the level of detail "counts".
          type: integer
        how:
          description: How is as in [Line].
          type: string
        id:
          description: ID is the statement of a ledger entry.
          pattern: ^[0-9a-f]{64}$
          type: string
        kind:
          description: Kind is the kind of statement or of action.
          type: string
        machine:
          type: string
        position:
          type: integer
        project:
          type: string
        reason:
          type: string
        result:
          type: string
        rule:
          description: Rule and Why are the grounds of a refusal or a question.
          type: string
        run:
          type: string
        seat:
          type: string
        session:
          description: Session is the agent program's own name for its session. The filter for a run matches it too.
          type: string
        source:
          description: Source is "ledger" or "activity". Position counts from 0 in each.
          type: string
        target:
          type: string
        team:
          type: string
        time:
          format: date-time
          type: string
        title:
          type: string
        why:
          type: string
      type: object
    api.LogPage:
      description: A LogPage may have fewer lines than asked for, or none, and still not be the last.
      properties:
        lines:
          description: Lines is oldest first.
          items:
            $ref: "#/components/schemas/api.LogLine"
          type:
          - array
          - "null"
        newer:
          description: Newer is the cursor for After.
          type: string
        older:
          description: Older is the cursor for Before. It is empty at the start of the log.
          type: string
      type: object
    api.Memory:
      description: Memory is one team's memory, as far as the reader may see it.
      properties:
        entries:
          items:
            $ref: "#/components/schemas/memory.View"
          type:
          - array
          - "null"
        limit:
          description: Limit is the size of a brief, in bytes.
          type: integer
        reader:
          $ref: "#/components/schemas/memory.Member"
        team:
          type: string
      type: object
    api.ModelSummary:
      description: A ModelSummary says what one model used.
      properties:
        cost:
          description: Cost is in millionths of a US dollar. It is left out for a model that has no price.
          type: integer
        model:
          type: string
        tokens:
          $ref: "#/components/schemas/reported.Tokens"
        total_tokens:
          type: integer
      type: object
    api.NamedChannel:
      description: NamedChannel names a channel to remove or to test. A test without a name tries all.
      properties:
        name:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.NewPipeline:
      description: NewPipeline asks for a token that can only ask for commits.
      properties:
        audiences:
          items:
            type: string
          type:
          - array
          - "null"
        days:
          type: integer
        name:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Note:
      description: A Note is one sentence. Its tone is "widen", "narrow", "warn" or "info".
      properties:
        text:
          type: string
        tone:
          type: string
      type: object
    api.OpenDecision:
      description: OpenDecision puts a question. The producer is by default the seat that asks.
      properties:
        file:
          description: File is the project file that a digest was taken of, if any.
          type: string
        kind:
          type: string
        producer:
          description: Producer is whose work is decided on.
          type: string
        project:
          type: string
        question:
          type: string
        seat:
          type: string
        state:
          description: State is "commit:SHA" or "sha256:DIGEST".
          type: string
      type: object
    api.OutcomeSummary:
      description: An OutcomeSummary stands for questions or refusals that were alike.
      properties:
        count:
          type: integer
        reason:
          type: string
        result:
          description: Result is "signed", "declined", "unanswered", "waiting" or "refused".
          type: string
        rule:
          type: string
        what:
          type: string
        why:
          type: string
      type: object
    api.Pair:
      description: Pair asks for a link with which to make a passkey.
      properties:
        machine:
          description: Machine names this machine, in the first pairing.
          type: string
        person:
          description: Person is whose passkey it will be, by name. The default is the machine's person; in the first pairing the page asks.
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        role:
          description: Role, if set, invites Person as a new owner or approver.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Person:
      description: A Person comes with their passkeys.
      properties:
        id:
          type: string
        keys:
          items:
            $ref: "#/components/schemas/api.Key"
          type:
          - array
          - "null"
        name:
          type: string
        paper_key:
          type: boolean
        role:
          type: string
      type: object
    api.ProjectStanding:
      description: A ProjectStanding says whether hooks must gate a folder.
      properties:
        asked:
          description: Asked is set while a request about its team is open.
          type: boolean
        managed:
          description: Managed is set from a team's first agreement until the project's release. Revoking or stopping the team does not clear it.
          type: boolean
        release:
          $ref: "#/components/schemas/approve.Receipt"
          description: Release proves a release that no agreement has followed.
      type: object
    api.ProjectSummary:
      description: A ProjectSummary tells of one project on one machine.
      properties:
        machine:
          type: string
        project:
          type: string
        sessions:
          description: Sessions has the latest 50, newest first.
          items:
            $ref: "#/components/schemas/api.SessionSummary"
          type:
          - array
          - "null"
        team:
          type: string
        totals:
          $ref: "#/components/schemas/api.Totals"
      type: object
    api.Proposal:
      description: A Proposal is a granting seat's change that waits for a second one.
      properties:
        confirmers:
          description: Confirmers lists the seats that can confirm it.
          items:
            type: string
          type:
          - array
          - "null"
        id:
          pattern: ^[0-9a-f]{64}$
          type: string
        seat:
          type: string
        shown:
          $ref: "#/components/schemas/api.Shown"
          description: Shown is the difference as the verifier computed it.
      type: object
    api.Proposals:
      description: Proposals lists the proposals of a seat's team.
      properties:
        proposals:
          items:
            $ref: "#/components/schemas/api.Proposal"
          type:
          - array
          - "null"
      type: object
    api.ProposeMemory:
      description: ProposeMemory proposes one entry.
      properties:
        project:
          type: string
        proposal:
          $ref: "#/components/schemas/memory.Proposal"
          description: Proposal leaves Note and Private to the verifier.
        seat:
          type: string
        visibility:
          description: Visibility is "public" or "private". The default is the proposing seat's clearance.
          type: string
        words:
          $ref: "#/components/schemas/memory.Note"
      type: object
    api.Redeem:
      description: "Redeem asks whether a receipt's statement is still in force, and spends it if it is good for one use. The receipt's proofs are the credential: a request's link shows only the statement."
      properties:
        nonce:
          contentEncoding: base64url
          description: Nonce is 32 random bytes, which the record of the spending will carry.
          type: string
        proofs:
          items:
            $ref: "#/components/schemas/approve.Proof"
          type:
          - array
          - "null"
        statement:
          contentEncoding: base64url
          type: string
      type: object
    api.RelayStatus:
      description: RelayStatus is the state of a verifier whose page is on a static host.
      properties:
        allowed:
          description: Allowed and Used count today's messages from the verifier's network address.
          type: integer
        connected:
          type: boolean
        next:
          type: string
        page:
          description: Page is the page's address, and URL the relay's.
          type: string
        problem:
          description: Problem and Next are set while the relay is down or at a limit.
          type: string
        start:
          description: Start opens the start page for this verifier. It is told only over the verifier's socket.
          type: string
        url:
          type: string
        used:
          type: integer
      type: object
    api.Release:
      description: Release asks to end a project's team and switch its hooks off.
      properties:
        folder:
          type: string
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.ReportResult:
      description: ReportResult answers a report.
      properties:
        counted:
          description: Counted is set if the team's agreement counts tokens toward its limit on spend.
          type: boolean
      type: object
    api.Request:
      description: A Request is a question to the owner, as its asker sees it. When no question was needed it has no ID, and is signed at once.
      properties:
        deadline:
          format: date-time
          type: string
        fingerprint:
          description: Fingerprint is set in a pairing, once the new passkey exists.
          type: string
        id:
          type: string
        joined:
          description: Joined is set when the same question was already open.
          type: boolean
        kind:
          type: string
        need:
          description: Need is the number of people who must sign, those in SignedBy included.
          type: integer
        progress:
          description: Progress rises whenever anything about the request changes.
          type: integer
        refusal:
          $ref: "#/components/schemas/approve.Refusal"
          description: Refusal says why a closed request is not signed.
        shown:
          $ref: "#/components/schemas/api.Shown"
          description: Shown is what the owner will read. It is only given when the request opens.
        signed_by:
          items:
            type: string
          type:
          - array
          - "null"
        state:
          type: string
        statement:
          description: Statement is the one that landed.
          pattern: ^[0-9a-f]{64}$
          type: string
        title:
          type: string
        url:
          description: URL lets its holder read this request until the deadline. It cannot approve.
          type: string
      type: object
    api.SeatAtWork:
      description: A SeatAtWork is a run, or a seat that a machine has lately spoken for.
      properties:
        checkout:
          type: string
        contained:
          type: boolean
        heard:
          format: date-time
          type: string
        machine:
          type: string
        revoked:
          type: boolean
        run:
          type: string
        seat:
          type: string
        started:
          format: date-time
          type: string
        state:
          type: string
        stopped:
          description: Stopped is set while its team is stopped, and Revoked once the team's agreement has ended.
          type: boolean
        subject:
          $ref: "#/components/schemas/approve.Subject"
          description: Subject is the team's, by which it is stopped.
        team:
          type: string
      type: object
    api.SeatsAtWork:
      description: SeatsAtWork lists seats, oldest first.
      properties:
        seats:
          items:
            $ref: "#/components/schemas/api.SeatAtWork"
          type:
          - array
          - "null"
      type: object
    api.SessionSummary:
      description: A SessionSummary tells of a run, or of a session of an agent program. Each list has at most 20 items.
      properties:
        commits:
          items:
            $ref: "#/components/schemas/reported.Commit"
          type:
          - array
          - "null"
        files:
          items:
            type: string
          type:
          - array
          - "null"
        first:
          format: date-time
          type: string
        hosts:
          description: Hosts are those that a closed network let it reach, with their ports. This list has up to 200.
          items:
            type: string
          type:
          - array
          - "null"
        id:
          description: ID is empty for what was done outside any session.
          type: string
        last:
          format: date-time
          type: string
        models:
          items:
            $ref: "#/components/schemas/api.ModelSummary"
          type:
          - array
          - "null"
        outcomes:
          description: Outcomes are its questions and refusals, the most frequent first.
          items:
            $ref: "#/components/schemas/api.OutcomeSummary"
          type:
          - array
          - "null"
        program:
          type: string
        seat:
          type: string
        totals:
          $ref: "#/components/schemas/api.Totals"
      type: object
    api.SetActivity:
      description: SetActivity asks an owner to change the settings that are not zero.
      properties:
        detail:
          description: Detail is "counts", "metadata", "redacted" or "full".
          type: string
        keep_seconds:
          type: integer
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.SetDecisionRules:
      description: SetDecisionRules asks for a signature over the owner-wide rules, all of them.
      properties:
        reason:
          description: Reason is the asker's claim. The owner sees it apart from the facts.
          type: string
        rules:
          additionalProperties:
            $ref: "#/components/schemas/decisions.Rule"
          type:
          - object
          - "null"
        seconds:
          description: Seconds is how long the request stays open. Zero means an hour.
          type: integer
      type: object
    api.Shown:
      description: Shown is what the owner reads. The verifier writes it, and the statement names it by digest. Every string in it is plain text, and may be hostile.
      properties:
        blocks:
          items:
            $ref: "#/components/schemas/api.Block"
          type:
          - array
          - "null"
        facts:
          items:
            $ref: "#/components/schemas/api.Fact"
          type:
          - array
          - "null"
        notes:
          items:
            $ref: "#/components/schemas/api.Note"
          type:
          - array
          - "null"
        title:
          type: string
      type: object
    api.SignedCommits:
      description: SignedCommits holds the last 100 commits that were signed for an audience and not revoked, newest first.
      properties:
        commits:
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    api.Spend:
      description: Spend uses up the grant that was asked for with this nonce.
      properties:
        nonce:
          contentEncoding: base64url
          type: string
      type: object
    api.Spent:
      description: Spent proves what was granted.
      properties:
        command:
          $ref: "#/components/schemas/approve.Attachment"
        receipt:
          $ref: "#/components/schemas/approve.Receipt"
      type: object
    api.StartRun:
      description: StartRun asks for the token of a seat that is about to be started.
      properties:
        agreement:
          description: Agreement is the one whose signatures the caller has checked.
          pattern: ^[0-9a-f]{64}$
          type: string
        checkout:
          type: string
        project:
          description: Project names the team; Checkout is that folder, or its counterpart in a git worktree.
          type: string
        seat:
          type: string
      type: object
    api.StartedRun:
      description: A StartedRun has a token that lasts while its supervisor watches the run.
      properties:
        id:
          type: string
        token:
          type: string
      type: object
    api.Status:
      description: Status is the state of a verifier, as far as it concerns the caller.
      properties:
        ahead_seconds:
          description: AheadSeconds is how far the time in a new receipt is ahead of Now, after a clock that was ahead.
          type: integer
        head:
          $ref: "#/components/schemas/approve.Head"
        in_force:
          items:
            $ref: "#/components/schemas/api.Grant"
          type:
          - array
          - "null"
        key_origins:
          items:
            type: string
          type:
          - array
          - "null"
        ledger:
          pattern: ^[0-9a-f]{64}$
          type: string
        machine:
          type: string
        more:
          description: More counts the older grants that InForce leaves out.
          type: integer
        now:
          format: date-time
          type: string
        origin:
          description: Origin is where the page is served; KeyOrigins is where passkeys can sign.
          type: string
        owners:
          items:
            type: string
          type:
          - array
          - "null"
        revision:
          description: Revision rises whenever anything here changes.
          type: integer
        stopped:
          $ref: "#/components/schemas/api.StoppedGrants"
        waiting:
          items:
            $ref: "#/components/schemas/api.Request"
          type:
          - array
          - "null"
      type: object
    api.Stop:
      description: "Stop names what to stop: a project's team, the teams of one name, or all on the machine."
      properties:
        all:
          type: boolean
        project:
          type: string
        team:
          type: string
      type: object
    api.StoppedGrants:
      description: StoppedGrants tells of the grants that are stopped, and can be resumed.
      properties:
        all:
          description: All is set if nothing else is in force.
          type: boolean
        grants:
          type: integer
        last:
          $ref: "#/components/schemas/api.Line"
          description: Last is the newest of their stops.
      type: object
    api.Summary:
      description: A Summary adds up the activity log and what machines have reported.
      properties:
        days:
          description: Days covers the last 7 to 31 days, oldest first, also where they lie before Since.
          items:
            $ref: "#/components/schemas/api.DaySummary"
          type:
          - array
          - "null"
        notes:
          description: Notes say what the figures leave out.
          items:
            type: string
          type:
          - array
          - "null"
        prices_date:
          description: PricesDate is the date of the built-in prices.
          type: string
        projects:
          description: Projects has the latest at work first.
          items:
            $ref: "#/components/schemas/api.ProjectSummary"
          type:
          - array
          - "null"
        questions:
          description: Questions are those that came more than once, the most frequent first.
          items:
            $ref: "#/components/schemas/api.FrequentQuestion"
          type:
          - array
          - "null"
        since:
          format: date-time
          type: string
        totals:
          $ref: "#/components/schemas/api.Totals"
      type: object
    api.Sync:
      description: Sync brings a client up to date.
      properties:
        head:
          type: string
        last_step:
          description: LastStep is the id of the newest authority step.
          pattern: ^[0-9a-f]{64}$
          type: string
        proof:
          description: Proof shows that Head continues the ledger as it was at the caller's size.
          items:
            pattern: ^[0-9a-f]{64}$
            type: string
          type:
          - array
          - "null"
        steps:
          description: Steps holds the authority steps that the caller lacks.
          items:
            $ref: "#/components/schemas/approve.Entry"
          type:
          - array
          - "null"
      type: object
    api.TakenBack:
      description: TakenBack is the answer to a revocation or a stop.
      properties:
        statement:
          description: Statement is zero if there was nothing left to take back.
          pattern: ^[0-9a-f]{64}$
          type: string
        subjects:
          items:
            $ref: "#/components/schemas/approve.Subject"
          type:
          - array
          - "null"
      type: object
    api.Target:
      description: A Target names a grant by a path on this machine, or by at least 8 digits of its id.
      properties:
        id:
          type: string
        path:
          type: string
      type: object
    api.TeamAsked:
      description: TeamAsked is what became of an AgreeTeam.
      properties:
        beyond:
          description: Beyond says why a seat's change went to the owner instead.
          type: string
        proposal:
          $ref: "#/components/schemas/api.Proposal"
          description: Proposal is set when the change waits for a second granting seat.
        request:
          $ref: "#/components/schemas/api.Request"
          description: Request is signed at once if the files are in force already, or if the asking seat had the right to agree. It is empty for a proposal.
        right:
          description: "Right is the one that the seat used: \"agree\", \"grant\" or \"create\"."
          type: string
      type: object
    api.TeamCommand:
      description: A TeamCommand is something that a seat wants to do to a team.
      properties:
        command:
          type: string
        project:
          type: string
      type: object
    api.TeamProof:
      description: TeamProof holds the receipts that [approve.Authority.VerifyTeam] checks.
      properties:
        chain:
          items:
            $ref: "#/components/schemas/approve.Receipt"
          type:
          - array
          - "null"
      type: object
    api.Totals:
      description: Totals are the figures of a session, a project, a day or all of them.
      properties:
        allowed:
          description: Allowed and Refused count actions.
          type: integer
        asked:
          description: Asked counts questions. Each was signed, was declined, ended unanswered or is waiting.
          type: integer
        commits:
          type: integer
        cost:
          description: Cost is in millionths of a US dollar, and leaves out UnpricedTokens.
          type: integer
        declined:
          type: integer
        files_changed:
          type: integer
        refused:
          type: integer
        signed:
          type: integer
        tokens:
          $ref: "#/components/schemas/reported.Tokens"
        total_tokens:
          type: integer
        unanswered:
          type: integer
        unpriced_tokens:
          type: integer
        waited_seconds:
          description: WaitedSeconds adds up how long each question was open.
          type: integer
        waiting:
          type: integer
      type: object
    api.Verdict:
      description: A Verdict answers a check.
      properties:
        agreement:
          $ref: "#/components/schemas/api.Grant"
        answers_prompts:
          description: AnswersPrompts is set if the seat's agreement lets Assent answer the agent program's own prompts.
          type: boolean
        claimed:
          description: Claimed is set if the caller named the seat without holding its token.
          type: boolean
        envelope:
          description: Envelope says how much of each bound is used.
          items:
            type: string
          type:
          - array
          - "null"
        hidden:
          description: "Hidden comes with WantsCommit: the paths that a contained seat cannot see, and git there takes for deleted. With WantsCall it lists the writes whose file's present text is not to be sent."
          items:
            type: string
          type:
          - array
          - "null"
        just_spent:
          description: JustSpent is set if a one-time permit let this same call of this run through within the last minute.
          type: boolean
        keep_copy:
          description: "KeepCopy comes with Allowed: the caller must first keep a copy of the files that it found at stake. If it cannot, it checks again with findings that say so."
          type: boolean
        looks:
          description: Looks are what WantsFacts asks for.
          items:
            $ref: "#/components/schemas/grants.Look"
          type:
          - array
          - "null"
        message:
          type: string
        next:
          type: string
        once:
          description: Once is set if that signature was for one use.
          type: boolean
        permits:
          description: Permits are those that the verdict rests on.
          items:
            $ref: "#/components/schemas/api.Grant"
          type:
          - array
          - "null"
        places:
          description: Places are those whose links WantsLinks asks for. A caller may keep them for later checks.
          items:
            type: string
          type:
          - array
          - "null"
        plan:
          description: Plan is the path of the file that WantsPlan asks for.
          type: string
        reason:
          type: string
        remember:
          description: Remember lists the rules that a yes for an hour or until revoked would sign.
          items:
            type: string
          type:
          - array
          - "null"
        request:
          $ref: "#/components/schemas/api.Request"
          description: Request is the question that is before the owner.
        rule:
          description: Rule names what decided.
          type: string
        runs:
          description: "Runs comes with WantsCall: the commands whose scripts are to be sent."
          items:
            $ref: "#/components/schemas/grants.Invocation"
          type:
          - array
          - "null"
        seat:
          type: string
        signed:
          description: Signed is set if an owner signed for these actions, beyond the team's lists.
          type: boolean
        status:
          type: string
        team:
          type: string
        warnings:
          description: Warnings name the bounds of the envelope that are nearly reached.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    api.Verified:
      description: Verified holds one receipt for each file asked about, without authority steps.
      properties:
        receipts:
          items:
            $ref: "#/components/schemas/approve.Receipt"
          type:
          - array
          - "null"
      type: object
    api.Verify:
      description: Verify asks whether these exact files are agreed and in force.
      properties:
        files:
          items:
            $ref: "#/components/schemas/api.File"
          type:
          - array
          - "null"
      type: object
    api.WatchRun:
      description: WatchRun asks whether a run may go on.
      properties: {}
      type: object
    api.WatchedRun:
      description: A WatchedRun may go on, under this agreement and these settings.
      properties:
        agreement:
          pattern: ^[0-9a-f]{64}$
          type: string
        seat:
          $ref: "#/components/schemas/grants.Seat"
      type: object
    approve.Attachment:
      description: An Attachment is a text that a statement names by salted digest, so that the statement can travel without it and gives no way to guess it.
      properties:
        data:
          contentEncoding: base64url
          type: string
        salt:
          contentEncoding: base64url
          type: string
      type: object
    approve.Entry:
      description: An Entry is a statement with its proofs, as recorded in the ledger.
      properties:
        position:
          type: integer
        proofs:
          items:
            $ref: "#/components/schemas/approve.Proof"
          type:
          - array
          - "null"
        statement:
          contentEncoding: base64url
          type: string
        time:
          description: Time is the verifier's, in whole milliseconds. It rises with every entry.
          format: date-time
          type: string
      type: object
    approve.Head:
      description: A Head is the state of the ledger at one size. A restore from a backup starts a new epoch; within an epoch the ledger only grows.
      properties:
        epoch:
          type: integer
        root:
          pattern: ^[0-9a-f]{64}$
          type: string
        size:
          type: integer
      type: object
    approve.Key:
      description: A Key is a passkey. It signs for one person, from one origin.
      properties:
        id:
          contentEncoding: base64url
          type: string
        name:
          type: string
        origin:
          type: string
        person:
          type: string
        public_key:
          contentEncoding: base64url
          type: string
        rp_id:
          type: string
        synced:
          description: Synced is what the passkey said of itself when it was made.
          type: boolean
      type: object
    approve.Machine:
      description: A Machine may ask, and may take back what was granted to it.
      properties:
        id:
          type: string
        name:
          type: string
        person:
          description: Person is who counts as the asker of this machine's requests.
          type: string
        token:
          description: Token is the id of the one token that speaks for the machine. It is no secret.
          type: string
      type: object
    approve.Person:
      description: A Person signs with one or more passkeys.
      properties:
        id:
          type: string
        name:
          type: string
        role:
          type: string
      type: object
    approve.Proof:
      description: A Proof is one signature over a statement's id.
      properties:
        authenticator_data:
          contentEncoding: base64url
          type: string
        client_data_json:
          contentEncoding: base64url
          type: string
        credential_id:
          contentEncoding: base64url
          type: string
        signature:
          contentEncoding: base64url
          type: string
        type:
          type: string
      type: object
    approve.Receipt:
      description: A Receipt shows that a statement was signed and recorded.
      properties:
        authority:
          description: Authority is the chain from its first step. It may be left out for a checker that already has it.
          items:
            $ref: "#/components/schemas/approve.Entry"
          type:
          - array
          - "null"
        head:
          type: string
        inclusion:
          description: Inclusion proves that the entry lies under Head.
          items:
            pattern: ^[0-9a-f]{64}$
            type: string
          type:
          - array
          - "null"
        position:
          type: integer
        proofs:
          items:
            $ref: "#/components/schemas/approve.Proof"
          type:
          - array
          - "null"
        statement:
          contentEncoding: base64url
          type: string
        time:
          format: date-time
          type: string
        version:
          type: integer
      type: object
    approve.Recovery:
      description: A Recovery is a paper key's pending replacement of a person's passkeys.
      properties:
        due:
          description: Due is when it takes effect, unless a key cancels it first.
          format: date-time
          type: string
        id:
          type: string
        key:
          $ref: "#/components/schemas/approve.Key"
        lost:
          items:
            type: string
          type:
          - array
          - "null"
        since:
          format: date-time
          type: string
      type: object
    approve.Refusal:
      description: A Refusal is a "no" that says why, and what to do next.
      properties:
        message:
          type: string
        next:
          type: string
        reason:
          type: string
      type: object
    approve.SigningRule:
      description: A SigningRule asks for Need of People.
      properties:
        asker_counts:
          type: boolean
        covers:
          description: "Covers lists scopes: \"keys\", \"audience:NAME\" and \"team:NAME\". Every rule also covers \"rule:\" and its own name."
          items:
            type: string
          type:
          - array
          - "null"
        name:
          type: string
        need:
          type: integer
        people:
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    approve.Subject:
      description: A Subject is something that statements grant or take back.
      properties:
        base:
          description: Base is the statement about this subject that this one follows.
          pattern: ^[0-9a-f]{64}$
          type: string
        machine:
          type: string
        name:
          type: string
        type:
          type: string
      type: object
    decisions.Actor:
      description: "An Actor is who an event comes from: a seat, \"person:NAME\" or \"machine:NAME\"."
      properties:
        claimed:
          description: Claimed is set when a machine named the seat, which showed no token.
          type: boolean
        name:
          type: string
        owner:
          description: Owner is set for a person who owns the ledger.
          type: boolean
      type: object
    decisions.Answer:
      description: An Answer commits a voice to a [Ballot] without showing it.
      properties:
        cost:
          description: Cost is as reported, in millionths.
          type: integer
        seal:
          description: Seal is the ballot's salted digest.
          type: string
        state:
          type: string
        voice:
          description: Voice is the lender, when a lent voice is cast.
          type: string
      type: object
    decisions.Ballot:
      description: A Ballot is the hidden part of an answer.
      properties:
        points:
          items:
            $ref: "#/components/schemas/decisions.Objection"
          type:
          - array
          - "null"
        reason:
          type: string
        verdict:
          type: string
      type: object
    decisions.Closing:
      description: A Closing ends a decision.
      properties:
        reason:
          type: string
        state:
          type: string
        verdict:
          type: string
      type: object
    decisions.Decision:
      description: A Decision is the whole trace of one question. It holds nothing of a sealed answer but the seal, so it can be shown to anyone. It is never changed in place.
      properties:
        answers:
          items:
            $ref: "#/components/schemas/decisions.castAnswer"
          type:
          - array
          - "null"
        closed:
          $ref: "#/components/schemas/decisions.closing"
        file:
          description: File is the project file that a digest was taken of, if any.
          type: string
        kind:
          type: string
        loans:
          items:
            $ref: "#/components/schemas/decisions.recordedLoan"
          type:
          - array
          - "null"
        opened:
          $ref: "#/components/schemas/decisions.Stamp"
        points:
          items:
            $ref: "#/components/schemas/decisions.point"
          type:
          - array
          - "null"
        producer:
          description: Producer is whose work is decided on.
          type: string
        question:
          type: string
        rounds:
          items:
            $ref: "#/components/schemas/decisions.round"
          type:
          - array
          - "null"
        rule:
          $ref: "#/components/schemas/decisions.SetRule"
          description: "Rule is nil when none was set: the holder of the right decides."
        state:
          description: State is "commit:SHA" or "sha256:DIGEST".
          type: string
      type: object
    decisions.Event:
      description: An Event is one step of an open decision. Exactly one field is set.
      properties:
        again:
          description: Again starts the next round, on this state.
          type: string
        answer:
          $ref: "#/components/schemas/decisions.Answer"
        close:
          $ref: "#/components/schemas/decisions.Closing"
        ground:
          $ref: "#/components/schemas/decisions.Ground"
        loan:
          $ref: "#/components/schemas/decisions.Loan"
        reveal:
          $ref: "#/components/schemas/decisions.Reveal"
        ruling:
          $ref: "#/components/schemas/decisions.Ruling"
        silence:
          $ref: "#/components/schemas/decisions.Silence"
      type: object
    decisions.Floor:
      description: A Floor counts answers that are independent of the producer and the decider.
      properties:
        labs:
          description: Labs counts labs alone.
          type: integer
        voices:
          description: Voices counts labs and people, each once.
          type: integer
      type: object
    decisions.Ground:
      description: Ground is what a decision rests on before anyone is asked.
      properties:
        cost:
          description: Cost is as reported, in millionths.
          type: integer
        result:
          description: Result is what a project's own means showed.
          type: string
        runs:
          description: Runs holds the rule's fact, then its trial commands.
          items:
            $ref: "#/components/schemas/decisions.Run"
          type:
          - array
          - "null"
        source:
          description: Source is the digest of a written rule, or where a project's own means got its result.
          type: string
        state:
          type: string
        untracked:
          description: Untracked names some files that lay beside the commit during the runs.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    decisions.Loan:
      description: A Loan lets another cast the actor's voice in this decision.
      properties:
        to:
          type: string
      type: object
    decisions.Objection:
      description: An Objection raises a point in rounds, or brings one back.
      properties:
        contradicts:
          description: Contradicts claims that the new state contradicts itself or that point's ruling.
          type: boolean
        repeats:
          description: Repeats is the number of an earlier point.
          type: integer
        text:
          type: string
      type: object
    decisions.Reveal:
      description: A Reveal opens one answer. The caller checks the ballot against the seal.
      properties:
        ballot:
          $ref: "#/components/schemas/decisions.Ballot"
        seal:
          type: string
      type: object
    decisions.Rule:
      description: A Rule says how one kind of decision is taken.
      properties:
        decider:
          description: Decider closes the decision.
          type: string
        fact:
          description: Fact is a command that is run before anyone is asked, whatever the means.
          items:
            type: string
          type:
          - array
          - "null"
        floor:
          $ref: "#/components/schemas/decisions.Floor"
          description: Floor is the least that makes a decision.
        means:
          description: Means is "fact", "trial", "vote", "hearing", "rule", "rounds", "owner" or "project".
          type: string
        number:
          description: Number is how many independent yeses "number" needs.
          type: integer
        returns:
          description: Returns is how often one point may come back before rounds end.
          type: integer
        shows:
          description: "Shows and Steps define the means \"project\": what it is to show, and how."
          type: string
        stand_ins:
          items:
            type: string
          type:
          - array
          - "null"
        steps:
          items:
            type: string
          type:
          - array
          - "null"
        trial:
          description: Trial holds the commands that the means "trial" runs one after another.
          items:
            items:
              type: string
            type:
            - array
            - "null"
          type:
          - array
          - "null"
        voices:
          description: Voices are asked. StandIns replace those that stay silent.
          items:
            type: string
          type:
          - array
          - "null"
        who:
          description: Who is "one", "consult", "number" or "all".
          type: string
        within:
          description: Within is how long a voice has to answer, in seconds.
          type: integer
        written:
          description: Written is the project file that the means "rule" applies.
          type: string
      type: object
    decisions.Ruling:
      description: A Ruling decides one point.
      properties:
        point:
          type: integer
        reason:
          type: string
        upheld:
          type: boolean
      type: object
    decisions.Run:
      description: A Run is one command and what came of it.
      properties:
        command:
          items:
            type: string
          type:
          - array
          - "null"
        exit:
          description: Exit is -1 if the command could not start or did not finish.
          type: integer
        milliseconds:
          type: integer
        output:
          description: Output is the end of what it printed.
          type: string
      type: object
    decisions.SetRule:
      description: A SetRule is a rule with who set it, when, and where.
      properties:
        decider:
          description: Decider closes the decision.
          type: string
        fact:
          description: Fact is a command that is run before anyone is asked, whatever the means.
          items:
            type: string
          type:
          - array
          - "null"
        floor:
          $ref: "#/components/schemas/decisions.Floor"
          description: Floor is the least that makes a decision.
        means:
          description: Means is "fact", "trial", "vote", "hearing", "rule", "rounds", "owner" or "project".
          type: string
        number:
          description: Number is how many independent yeses "number" needs.
          type: integer
        owner_wide:
          description: OwnerWide is false for a rule of the team file.
          type: boolean
        returns:
          description: Returns is how often one point may come back before rounds end.
          type: integer
        set_at:
          format: date-time
          type: string
        set_by:
          items:
            $ref: "#/components/schemas/decisions.Actor"
          type:
          - array
          - "null"
        shows:
          description: "Shows and Steps define the means \"project\": what it is to show, and how."
          type: string
        stand_ins:
          items:
            type: string
          type:
          - array
          - "null"
        steps:
          items:
            type: string
          type:
          - array
          - "null"
        trial:
          description: Trial holds the commands that the means "trial" runs one after another.
          items:
            items:
              type: string
            type:
            - array
            - "null"
          type:
          - array
          - "null"
        voices:
          description: Voices are asked. StandIns replace those that stay silent.
          items:
            type: string
          type:
          - array
          - "null"
        who:
          description: Who is "one", "consult", "number" or "all".
          type: string
        within:
          description: Within is how long a voice has to answer, in seconds.
          type: integer
        written:
          description: Written is the project file that the means "rule" applies.
          type: string
      type: object
    decisions.Silence:
      description: A Silence records that a voice missed its deadline, and why.
      properties:
        cause:
          type: string
        voice:
          type: string
      type: object
    decisions.Stamp:
      description: A Stamp says who did something and when.
      properties:
        by:
          $ref: "#/components/schemas/decisions.Actor"
        time:
          format: date-time
          type: string
      type: object
    decisions.asking:
      description: An asking is one voice's place in a round.
      properties:
        answered:
          type: boolean
        due:
          format: date-time
          type: string
        missed:
          description: Missed holds each deadline that passed. After the second, the voice is given up.
          items:
            $ref: "#/components/schemas/decisions.missed"
          type:
          - array
          - "null"
        replaced_by:
          type: string
        replaces:
          description: Replaces is the silent voice that this one stands in for.
          type: string
        time:
          format: date-time
          type: string
        voice:
          type: string
      type: object
    decisions.castAnswer:
      properties:
        ballot:
          $ref: "#/components/schemas/decisions.Ballot"
          description: Ballot is nil while the answer is sealed.
        by:
          $ref: "#/components/schemas/decisions.Actor"
        cost:
          description: Cost is as reported, in millionths.
          type: integer
        lent:
          type: boolean
        round:
          description: Round is the round that the answer belongs to, from 1.
          type: integer
        seal:
          description: Seal is the ballot's salted digest.
          type: string
        state:
          type: string
        time:
          format: date-time
          type: string
        voice:
          description: Voice is the lender, when a lent voice is cast.
          type: string
      type: object
    decisions.closing:
      properties:
        by:
          $ref: "#/components/schemas/decisions.Actor"
        reason:
          type: string
        state:
          type: string
        time:
          format: date-time
          type: string
        verdict:
          type: string
      type: object
    decisions.missed:
      properties:
        cause:
          type: string
        time:
          format: date-time
          type: string
      type: object
    decisions.point:
      description: A point is one objection, followed through the rounds.
      properties:
        number:
          type: integer
        open:
          type: boolean
        returned:
          description: Returned lists the later rounds in which it came back.
          items:
            type: integer
          type:
          - array
          - "null"
        round:
          description: Round is where the point was raised, or last reopened.
          type: integer
        rulings:
          items:
            $ref: "#/components/schemas/decisions.stampedRuling"
          type:
          - array
          - "null"
        text:
          type: string
        voice:
          type: string
      type: object
    decisions.recordedGround:
      properties:
        by:
          $ref: "#/components/schemas/decisions.Actor"
        cost:
          description: Cost is as reported, in millionths.
          type: integer
        result:
          description: Result is what a project's own means showed.
          type: string
        runs:
          description: Runs holds the rule's fact, then its trial commands.
          items:
            $ref: "#/components/schemas/decisions.Run"
          type:
          - array
          - "null"
        source:
          description: Source is the digest of a written rule, or where a project's own means got its result.
          type: string
        state:
          type: string
        time:
          format: date-time
          type: string
        untracked:
          description: Untracked names some files that lay beside the commit during the runs.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    decisions.recordedLoan:
      properties:
        by:
          $ref: "#/components/schemas/decisions.Actor"
        time:
          format: date-time
          type: string
        to:
          type: string
        voice:
          type: string
      type: object
    decisions.round:
      description: A round is one asking, on one state.
      properties:
        asked:
          items:
            $ref: "#/components/schemas/decisions.asking"
          type:
          - array
          - "null"
        closed:
          description: Closed is when the last voice answered or was given up.
          format: date-time
          type: string
        grounds:
          items:
            $ref: "#/components/schemas/decisions.recordedGround"
          type:
          - array
          - "null"
        started:
          $ref: "#/components/schemas/decisions.Stamp"
        state:
          type: string
      type: object
    decisions.stampedRuling:
      properties:
        by:
          $ref: "#/components/schemas/decisions.Actor"
        point:
          type: integer
        reason:
          type: string
        state:
          type: string
        time:
          format: date-time
          type: string
        upheld:
          type: boolean
      type: object
    display.Fact:
      description: A Fact answers who, where or for how long.
      properties:
        label:
          type: string
        value:
          type: string
      type: object
    grants.Action:
      description: Action is one thing that a seat wants to do.
      properties:
        dir:
          description: Dir is the absolute folder that a command or a relative path starts from.
          type: string
        kind:
          type: string
        target:
          description: Target is a command line, a path, a URL, or the name of a tool or team command.
          type: string
      type: object
    grants.Ceilings:
      description: Ceilings bound the teams that a seat holding the right "create" may agree to. Their JSON form is signed.
      properties:
        launch:
          description: Launch lists the exact commands that their seats may start as.
          items:
            items:
              type: string
            type:
            - array
            - "null"
          type:
          - array
          - "null"
        lead_grant:
          description: LeadGrant says whether one seat of each team may hold the right "grant".
          type: boolean
        start:
          description: Start says whether the creating seat may start their seats.
          type: boolean
        teams:
          description: Teams is how many may be created under one signature, in all.
          type: integer
        under:
          description: Under lists the absolute folders that their projects must lie in.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Destination:
      description: Destination is where a push goes, as the machine finds it.
      properties:
        branches:
          items:
            type: string
          type:
          - array
          - "null"
        default:
          description: Default is the remote's default branch, if that is known.
          type: string
        dry_run:
          description: DryRun is set if nothing is sent.
          type: boolean
        unfit:
          description: Unfit says why the push cannot be remembered, such as "it forces".
          type: string
        urls:
          description: Each of the Branches goes to each of the URLs. Both are empty unless the push does nothing else.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Finding:
      description: A Finding answers a Look.
      properties:
        commits:
          description: Commits describes the commits or stashes that nothing else holds.
          items:
            type: string
          type:
          - array
          - "null"
        count:
          type: integer
        files:
          description: Files are the first of the Count files whose content git could not bring back.
          items:
            $ref: "#/components/schemas/grants.Stake"
          type:
          - array
          - "null"
        in_git:
          description: InGit is set if the answer rests on what git holds now.
          type: boolean
        no_copy:
          description: NoCopy says why no copy can be kept.
          type: string
        program:
          description: Program is set, with Unknown, if the command names a compiled program, or a script in another language, by its path.
          type: boolean
        stamp:
          description: Stamp changes when the whole list does.
          type: string
        tasks:
          description: Tasks are the texts that would run, in order.
          items:
            $ref: "#/components/schemas/grants.TaskText"
          type:
          - array
          - "null"
        unknown:
          description: Unknown says why there is no answer.
          type: string
        unread:
          description: Unread is set, with Unknown, if there is shell text that would run and is not among them.
          type: boolean
      type: object
    grants.Imported:
      description: Imported holds allow rules that were brought along from agent programs' own settings. They cover only what no preset asks about or refuses.
      properties:
        repository:
          additionalProperties:
            items:
              $ref: "#/components/schemas/grants.Rule"
            type:
            - array
            - "null"
          type:
          - object
          - "null"
        user:
          additionalProperties:
            items:
              $ref: "#/components/schemas/grants.Rule"
            type:
            - array
            - "null"
          description: User came from the user's own settings, and Repository with the repository.
          type:
          - object
          - "null"
      type: object
    grants.Invocation:
      description: An Invocation is a command that is asked about, and that may run a script. One without Args stands for too many more.
      properties:
        args:
          items:
            type: string
          type:
          - array
          - "null"
        dir:
          description: Dir is empty if it is not certain. In Args, "$" stands for a word that only running would tell, and "<" for a program that runs the file named next.
          type: string
        unsure:
          description: Unsure is set if the line may first change files that it does not name.
          type: boolean
        written:
          description: Written lists the files and folders that the line may write first.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Look:
      description: A Look is a question about the machine.
      properties:
        archive:
          description: Archive, for LookReplace, is unpacked into the folders in Args, and replaces only what it holds.
          type: string
        args:
          items:
            type: string
          type:
          - array
          - "null"
        depth:
          description: Depth, for LookSearch, is how far below Args the files lie. It is 0 for any depth.
          type: integer
        dir:
          type: string
        kind:
          type: string
        lines:
          description: Lines, for LookSearch, is a regular expression.
          type: string
        only:
          items:
            type: string
          type:
          - array
          - "null"
        rebuilt:
          description: Rebuilt has patterns for the names of what is not at stake, if git ignores it.
          items:
            type: string
          type:
          - array
          - "null"
        secrets:
          description: Secrets, for LookSearch, has patterns in lower case for the names of files of secrets, or for their whole paths.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Network:
      description: Network closes a contained seat's network, and says what is let through.
      properties:
        hosts:
          description: Hosts are patterns as in fetch rules, without a scheme or a path.
          items:
            type: string
          type:
          - array
          - "null"
        ports:
          description: Ports are the seat's own, which the owner reaches at localhost.
          items:
            type: integer
          type:
          - array
          - "null"
      type: object
    grants.Observation:
      description: Observation is a set of actions with every fact about the machine that a verdict on them can depend on. It is made without knowing the policy, so that a verifier elsewhere can judge it. A fact that is missing never leads to an allow.
      properties:
        actions:
          items:
            $ref: "#/components/schemas/grants.Action"
          type:
          - array
          - "null"
        aliases:
          additionalProperties:
            type: string
          description: Aliases maps a folder and a git alias that a command uses there, joined by a line break, to what it stands for.
          type:
          - object
          - "null"
        findings:
          additionalProperties:
            $ref: "#/components/schemas/grants.Finding"
          description: Findings answer the looks that a verdict has wanted. [Observation.Learn] adds them.
          type:
          - object
          - "null"
        globs:
          additionalProperties:
            items:
              type: string
            type:
            - array
            - "null"
          description: Globs maps a folder and a wildcard, joined by a line break, to the matches.
          type:
          - object
          - "null"
        links:
          additionalProperties:
            type: string
          description: Links maps a place that rules name to where it leads, or to "" if it is no link. It is absent if the caller does not look; the rules then cover only the names they spell.
          type:
          - object
          - "null"
        paths:
          additionalProperties:
            type: string
          description: Paths maps each absolute path met to where it leads, with a final "/" for a folder. The path itself is left out of the value when it leads nowhere else.
          type:
          - object
          - "null"
        place:
          $ref: "#/components/schemas/grants.Place"
        sandbox:
          additionalProperties:
            type: string
          description: Sandbox maps a file to SandboxMasks or SandboxProtects, if the caller's sandbox does that whatever is signed.
          type:
          - object
          - "null"
        writes:
          additionalProperties:
            type: string
          description: Writes maps the target of a write to WriteEdits or WriteRemoves, if it does one of these.
          type:
          - object
          - "null"
      type: object
    grants.Paths:
      description: Paths are the places, beside its folder, that a contained seat can reach.
      properties:
        read:
          items:
            type: string
          type:
          - array
          - "null"
        write:
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Place:
      description: Place names the folders that matter to a verdict. All are absolute.
      properties:
        home:
          type: string
        project:
          description: Project is the folder that the team belongs to.
          type: string
        repository:
          description: Repository is set under a team that covers each repository below Project. It is the main checkout of the one in use, and stands for the project in all that follows.
          type: string
        root:
          description: "Root is the checkout in use: Project, or its counterpart in a git worktree."
          type: string
        settings:
          additionalProperties:
            type: string
          description: Settings maps ".claude", ".codex" or ".gemini" to the folder that a variable puts in its place.
          type:
          - object
          - "null"
        state:
          description: State is $ASSENT_HOME.
          type: string
        temp:
          description: Temp lists the temporary folders, $TMPDIR first.
          items:
            type: string
          type:
          - array
          - "null"
        worktrees:
          description: Worktrees lists the project's folder in each of its linked git worktrees.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Rule:
      description: "Rule is one line of a list. In the team file it is a pattern, or a map such as {match: \"make deploy *\", signers: production, decision: review}."
      properties:
        decision:
          description: Decision is a kind of decision that must have closed with a yes on the current commit before this allow or ask rule lets the action through.
          type: string
        match:
          type: string
        signers:
          description: Signers names the signing rule (N of M people) that answers this ask rule.
          type: string
      type: object
    grants.Seat:
      description: Seat is one agent's place in a team.
      properties:
        allow:
          additionalProperties:
            items:
              $ref: "#/components/schemas/grants.Rule"
            type:
            - array
            - "null"
          type:
          - object
          - "null"
        ask:
          additionalProperties:
            items:
              $ref: "#/components/schemas/grants.Rule"
            type:
            - array
            - "null"
          type:
          - object
          - "null"
        clearance:
          description: "Clearance is \"public\" or \"private\": which memory entries the seat may see."
          type: string
        contain:
          description: "Contain is false for \"contain: false\" and in the mode danger-full-access."
          type: boolean
        deny:
          additionalProperties:
            items:
              $ref: "#/components/schemas/grants.Rule"
            type:
            - array
            - "null"
          type:
          - object
          - "null"
        env:
          items:
            type: string
          type:
          - array
          - "null"
        fetches:
          description: Fetches lets a contained seat fetch from the owner's remotes with the owner's credentials, unasked.
          type: boolean
        folder:
          description: Folder is where the seat works; "." is the project folder.
          type: string
        from:
          description: From lists the project files that the seat is started from. They are signed with the team.
          items:
            type: string
          type:
          - array
          - "null"
        imported:
          $ref: "#/components/schemas/grants.Imported"
        lab:
          type: string
        launch:
          items:
            type: string
          type:
          - array
          - "null"
        lead:
          description: Lead names the seat that this one takes its work from.
          type: string
        may:
          description: May lists team commands and rights, sorted, with "all" written out.
          items:
            type: string
          type:
          - array
          - "null"
        mode:
          type: string
        model:
          type: string
        network:
          $ref: "#/components/schemas/grants.Network"
          description: Network is nil if the seat's network is open.
        outside:
          description: Outside lists shell patterns that the supervisor runs outside containment, once per signature.
          items:
            type: string
          type:
          - array
          - "null"
        paths:
          $ref: "#/components/schemas/grants.Paths"
          description: Paths and Env add to what a contained run can reach and inherits.
        plan:
          description: Plan, when set, is the project file that must be agreed before the seat writes any other.
          type: string
        prompts:
          type: string
        role:
          type: string
        use:
          description: Use names the seat's presets, sorted.
          items:
            type: string
          type:
          - array
          - "null"
      type: object
    grants.Stake:
      description: A Stake is a file that would be lost.
      properties:
        named:
          description: Named is set if the command names the file itself, and not a folder that holds it.
          type: boolean
        path:
          type: string
        state:
          type: string
      type: object
    grants.TaskText:
      description: A TaskText is shell text from a project's file.
      properties:
        args:
          items:
            type: string
          type:
          - array
          - "null"
        dir:
          description: Dir is where it runs. If File is itself the script, Args has $0 and on, with "$" for an unknown word.
          type: string
        file:
          type: string
        text:
          type: string
      type: object
    memory.Member:
      description: A Member is someone who reads or changes one team's memory.
      properties:
        accepts:
          type: boolean
        claimed:
          description: Claimed is set when a machine named the seat, which then has no rights.
          type: boolean
        clearance:
          type: string
        name:
          type: string
        owner:
          description: Owner is a person who owns the ledger. Seat is an agent. A machine is neither.
          type: boolean
        proposes:
          description: Proposes and Accepts are what the team file gives the seat.
          type: boolean
        role:
          type: string
        seat:
          type: boolean
        team:
          type: string
      type: object
    memory.Note:
      description: A Note is the words of an entry. It is kept apart from the [Entry], so that the record of a private entry tells nothing of them.
      properties:
        source:
          description: "Source says where the fact comes from: a correction, a fault, a decision."
          type: string
        text:
          type: string
      type: object
    memory.Proposal:
      description: A Proposal says where a note is to hold.
      properties:
        expires:
          format: date-time
          type: string
        level:
          type: string
        note:
          description: Note is the note's salted digest.
          type: string
        overrides:
          description: Overrides is the wider entry that this one sets aside for its readers.
          type: string
        private:
          type: boolean
        replaces:
          description: Replaces is the entry that this one corrects.
          type: string
      type: object
    memory.Stamp:
      description: A Stamp says who did something and when.
      properties:
        by:
          description: By is a seat, "person:NAME" or "machine:NAME".
          type: string
        claimed:
          type: boolean
        owner:
          type: boolean
        time:
          format: date-time
          type: string
      type: object
    memory.View:
      description: A View is an entry with its words, as one member may see it.
      properties:
        accepted:
          $ref: "#/components/schemas/memory.Stamp"
        ended:
          $ref: "#/components/schemas/memory.Stamp"
          description: Ended says who removed or replaced it.
        expires:
          format: date-time
          type: string
        id:
          type: string
        level:
          type: string
        note:
          description: Note is the note's salted digest.
          type: string
        old:
          description: Old is set when the entry is offered for removal.
          type: boolean
        overrides:
          description: Overrides is the wider entry that this one sets aside for its readers.
          type: string
        private:
          type: boolean
        proposed:
          $ref: "#/components/schemas/memory.Stamp"
        replaces:
          description: Replaces is the entry that this one corrects.
          type: string
        state:
          type: string
        team:
          description: Team is the team it was proposed in.
          type: string
        withheld:
          description: Withheld says why no seat is told this entry, even once it is accepted.
          type: string
        words:
          $ref: "#/components/schemas/memory.Note"
          description: Words is the note that Entry.Note names.
      type: object
    overview.Overview:
      description: Overview is the start page.
      properties:
        head:
          $ref: "#/components/schemas/approve.Head"
        history:
          items:
            $ref: "#/components/schemas/api.Line"
          type:
          - array
          - "null"
        in_force:
          items:
            $ref: "#/components/schemas/api.Grant"
          type:
          - array
          - "null"
        keys:
          items:
            $ref: "#/components/schemas/answer.Key"
          type:
          - array
          - "null"
        ledger:
          pattern: ^[0-9a-f]{64}$
          type: string
        more:
          type: integer
        now:
          format: date-time
          type: string
        person:
          $ref: "#/components/schemas/approve.Person"
        refusal:
          $ref: "#/components/schemas/approve.Refusal"
          description: Refusal is set while the verifier allows nothing.
        revision:
          type: integer
        stopped:
          $ref: "#/components/schemas/api.StoppedGrants"
        waiting:
          items:
            $ref: "#/components/schemas/overview.waitingLine"
          type:
          - array
          - "null"
      type: object
    overview.Revision:
      description: A Revision counts the changes to requests and the ledger.
      properties:
        revision:
          type: integer
      type: object
    overview.Witnessed:
      description: A Witnessed head lets the page see whether the ledger went back or forked.
      properties:
        head:
          $ref: "#/components/schemas/approve.Head"
        ledger:
          pattern: ^[0-9a-f]{64}$
          type: string
        proof:
          items:
            pattern: ^[0-9a-f]{64}$
            type: string
          type:
          - array
          - "null"
      type: object
    overview.waitingLine:
      properties:
        asker:
          type: string
        deadline:
          format: date-time
          type: string
        id:
          type: string
        kind:
          type: string
        need:
          type: integer
        signed_by:
          items:
            type: string
          type:
          - array
          - "null"
        title:
          type: string
      type: object
    people.NewKey:
      description: NewKey is a passkey that a device has just made.
      properties:
        attestation_object:
          contentEncoding: base64url
          type: string
        client_data_json:
          contentEncoding: base64url
          type: string
        key_name:
          type: string
        person_name:
          type: string
      type: object
    people.Recover:
      description: Recover is a sign-in by paper key. With Start it opens the recovery.
      properties:
        lost:
          items:
            type: string
          type:
          - array
          - "null"
        nonce:
          contentEncoding: base64url
          type: string
        proof:
          $ref: "#/components/schemas/approve.Proof"
        since:
          format: date-time
          type: string
        start:
          type: boolean
      type: object
    people.Recovering:
      description: Recovering says whose paper key it is and, once started, where to make the new passkey.
      properties:
        keys:
          items:
            $ref: "#/components/schemas/api.Key"
          type:
          - array
          - "null"
        person:
          $ref: "#/components/schemas/approve.Person"
        request:
          $ref: "#/components/schemas/api.Request"
      type: object
    reported.Call:
      description: A Call is what actions carry besides their targets. The owner reads it with its secrets hidden, and a one-time yes holds for the same call alone.
      properties:
        arguments:
          description: Arguments holds, usually as JSON, those that no target or change gives. Empty means unknown, and "{}" none.
          type: string
        changes:
          items:
            $ref: "#/components/schemas/reported.Change"
          type:
          - array
          - "null"
        description:
          description: Description is the agent's own account of the call. It is shown as a claim, and not bound.
          type: string
        digest:
          description: Digest stands for the whole call but its description, any part too large to send included. It is never stored.
          pattern: ^[0-9a-f]{64}$
          type: string
        omitted:
          description: Omitted is the size of arguments that are too large to send.
          type: integer
      type: object
    reported.Change:
      description: A Change is what a write does to its file. With none of Text, Edits, Patch, Remove and Omitted, only the call's arguments say what it does.
      properties:
        before:
          $ref: "#/components/schemas/reported.File"
          description: Before is the file as it is now, with its links resolved; nil if there is none. Its digest is zero if it cannot be read.
        cell:
          description: Cell names the notebook cell that is changed. The texts are then the cell's, and Before's digest the notebook's.
          type: string
        edits:
          description: Edits are made one after the other.
          items:
            $ref: "#/components/schemas/reported.Edit"
          type:
          - array
          - "null"
        omitted:
          description: Omitted is the size of new content that is too large to send, or is not text.
          type: integer
        patch:
          description: Patch is this file's part of an apply_patch text.
          type: string
        remove:
          type: boolean
        target:
          description: Target is that of a write action.
          type: string
        text:
          description: Text replaces all that was there.
          type: string
      type: object
    reported.ChangedFile:
      description: A ChangedFile is named from the top of its repository.
      properties:
        path:
          type: string
        time:
          format: date-time
          type: string
      type: object
    reported.Commit:
      description: A Commit was made on the machine.
      properties:
        id:
          type: string
        subject:
          type: string
        time:
          format: date-time
          type: string
      type: object
    reported.Edit:
      description: An Edit replaces the one place where Old stands or, with All, every place.
      properties:
        all:
          type: boolean
        new:
          type: string
        old:
          type: string
      type: object
    reported.File:
      description: A File is a file as the machine read it.
      properties:
        path:
          description: Path is absolute.
          type: string
        sha256:
          pattern: ^[0-9a-f]{64}$
          type: string
        size:
          type: integer
        text:
          description: Text is nil for a file that is known by its digest alone.
          type: string
      type: object
    reported.Report:
      description: A Report is a machine's word on one session of an agent program. It holds totals, so sending it twice changes nothing.
      properties:
        commits:
          description: Commits and Files are what changed in the session's checkout while it ran.
          items:
            $ref: "#/components/schemas/reported.Commit"
          type:
          - array
          - "null"
        files:
          items:
            $ref: "#/components/schemas/reported.ChangedFile"
          type:
          - array
          - "null"
        program:
          type: string
        project:
          description: Project and Seat are ignored from a seat, whose token names them.
          type: string
        seat:
          description: Seat is the team's default for Program, unless set.
          type: string
        session:
          type: string
        usage:
          items:
            $ref: "#/components/schemas/reported.Usage"
          type:
          - array
          - "null"
      type: object
    reported.Script:
      description: A Script is a file, or the part of one, that a command would run.
      properties:
        digest:
          description: Digest changes when the script does. It is empty if the file cannot be read, and is never stored.
          type: string
        file:
          description: File is the absolute path as the command spells it, and Real the path after links. Both are empty if it is not known.
          type: string
        real:
          type: string
        rewritten:
          description: Rewritten is set if the line writes the file before it runs it, and Unsure if it might.
          type: boolean
        text:
          type: string
        title:
          type: string
        unsure:
          type: boolean
        via:
          description: Via lists the File of each script whose text led to this one.
          items:
            type: string
          type:
          - array
          - "null"
        withheld:
          description: Withheld says why there is no text.
          type: string
      type: object
    reported.Tokens:
      description: Tokens are counted by what they cost.
      properties:
        cache_read:
          type: integer
        cache_write:
          type: integer
        cache_write_hour:
          description: CacheWriteHour is the part of CacheWrite that is kept for an hour.
          type: integer
        input:
          description: Input leaves out what was read from or written to the cache.
          type: integer
        output:
          type: integer
        thinking:
          description: Thinking is set only by a program that does not count it as output.
          type: integer
      type: object
    reported.Usage:
      description: Usage is what one model used in the quarter of an hour that starts at Time.
      properties:
        model:
          type: string
        time:
          format: date-time
          type: string
        tokens:
          $ref: "#/components/schemas/reported.Tokens"
      type: object
    signing.Challenge:
      description: A Challenge is what a person signs to sign in.
      properties:
        nonce:
          contentEncoding: base64url
          type: string
      type: object
    signing.Declining:
      description: "Declining names a request, and has any words for its asker: at most 500 characters, which are not signed."
      properties:
        message:
          type: string
      type: object
    signing.RequestID:
      description: RequestID names a request in a route.
      properties: {}
      type: object
    signing.Revocation:
      description: A Revocation is a revocation or stop that the page wrote and an owner signed.
      properties:
        proof:
          $ref: "#/components/schemas/approve.Proof"
        statement:
          contentEncoding: base64url
          type: string
      type: object
    signing.Revoked:
      description: Revoked says that a revocation is in the ledger.
      properties:
        ended:
          description: Ended names what it took out of force. It is left out if it had been handed in before.
          items:
            type: string
          type:
          - array
          - "null"
        head:
          $ref: "#/components/schemas/approve.Head"
        id:
          pattern: ^[0-9a-f]{64}$
          type: string
      type: object
    signing.SessionToken:
      description: A SessionToken lets the page read and decline. It cannot approve.
      properties:
        expires:
          format: date-time
          type: string
        token:
          type: string
      type: object
    signing.SignIn:
      description: SignIn is a signed challenge.
      properties:
        nonce:
          contentEncoding: base64url
          type: string
        proof:
          $ref: "#/components/schemas/approve.Proof"
      type: object
    signing.Signature:
      description: Signature is a person's proof on one option of a request.
      properties:
        await_use:
          description: AwaitUse holds the answer back for a moment, so that it can say whether a command was run.
          type: boolean
        option:
          type: integer
        proof:
          $ref: "#/components/schemas/approve.Proof"
      type: object
    teamwork.Memories:
      description: Memories is the memory of every team that has any.
      properties:
        teams:
          items:
            $ref: "#/components/schemas/api.Memory"
          type:
          - array
          - "null"
      type: object
    teamwork.MemoryChange:
      description: MemoryChange is what an owner starts on the page.
      properties:
        entries:
          items:
            pattern: ^[0-9a-f]{64}$
            type: string
          type:
          - array
          - "null"
        remove:
          type: boolean
        team:
          description: Team is the reader's team, as the list gave it.
          type: string
      type: object
  securitySchemes:
    link:
      description: "The secret after the # of a request's link."
      scheme: Link
      type: http
    machine:
      description: An admitted machine's token.
      scheme: bearer
      type: http
    pipeline:
      description: A CI runner's token, which can only ask.
      scheme: bearer
      type: http
    seat:
      description: The token of one run of a seat.
      scheme: bearer
      type: http
    session:
      description: From a passkey sign-in.
      scheme: bearer
      type: http
